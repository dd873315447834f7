import * as z from 'zod';
import { companionName } from './companion.ts';
import { duration, millisecondsOf } from './duration.ts';

const text = (meaning: string) => z.string().optional().describe(meaning);

const url = z
  .string()
  .min(1)
  .describe('A folder, relative to the workspace, or a file://, ftp://, ftps://, sftp:// or s3:// URL.');

const patience = {
  timeout: duration
    .refine((time) => !duration.safeParse(time).success || millisecondsOf(time) > 0, 'expected a time above zero')
    .default('30 seconds')
    .describe('How long the other side may stay silent. A transfer may take any time while it moves.'),
  retries: z.int().min(0).max(20).default(2).describe('How often a call that is safe to repeat is tried again.'),
  backoff: duration
    .default('500 milliseconds')
    .describe('The wait before the first retry. It doubles, up to a minute.'),
};

const bucket = {
  server: text('For S3: the URL of a server other than Amazon, such as https://minio.example.com:9000.'),
  region: text('For S3: by default AWS_REGION, or else us-east-1.'),
  access_key: text("For S3. With none, the AWS SDK looks in the environment, `~/.aws` and the machine's role."),
  secret_key: text('For S3. Write ${NAME} or ${file:PATH}.'),
  ca: text("For FTPS and S3: the certificates to trust in place of the system's, as a PEM file's path or its text."),
  server_name: text("For FTPS and S3: the name on the server's certificate, where it is not the host's."),
};

const login = {
  user: text('The user name, in place of any in the URL.'),
  password: text('In place of any in the URL. Write ${NAME} or ${file:PATH}.'),
  private_key: text('For SFTP: an OpenSSH or PEM key, as its path or its text. With a password too, both are offered.'),
  passphrase: text('For `private_key`. Write ${NAME} or ${file:PATH}.'),
  host_key: z
    .union([z.string(), z.array(z.string()).min(1)])
    .optional()
    .describe("For SFTP: the server's fingerprint, such as SHA256:…, or a list of them."),
  known_hosts: text('For SFTP with no `host_key`: the file of trusted keys, by default ~/.ssh/known_hosts.'),
  tls: z
    .enum(['explicit', 'implicit'])
    .optional()
    .describe('For FTPS: by default implicit on port 990, and explicit (AUTH TLS) on any other.'),
};

const settings = z.strictObject({
  url,
  ...login,
  ...bucket,
  ...patience,
  max_files: z
    .int()
    .min(1)
    .default(250_000)
    .describe(
      'The most entries in a listing, folders included. A longer one raises an alert, and nothing is collected.',
    ),
  publish: z
    .enum(['rename', 'direct', 'marker'])
    .default('rename')
    .describe('How a delivered file appears. `direct` and `marker` are for a drop box that forbids renaming.'),
  marker: companionName.default('{name}.done').describe("The marker file's name, for `publish: marker`."),
  temporary: companionName
    .default('{name}.tmp')
    .describe(
      "A file's name while it is being uploaded, from `{name}`, `{stem}` and `{extension}`. No such name is used twice, so a later attempt's has a tag: `a.xml.12-3.tmp`.",
    ),
  keeps_temporary_files: z
    .boolean()
    .default(false)
    .describe('Nobody else removes temporary files here, so one that has gone was published.'),
});

const archive = z.strictObject({
  url: url.describe('A folder, relative to the workspace, or an s3:// URL.'),
  ...bucket,
  ...patience,
});

/** One entry of `endpoints` in waybill.yaml. Text alone is its `url`. */
export const endpointSchema = z.union([url.transform((url) => settings.parse({ url })), settings]);
export const archiveSchema = z.union([url.transform((url) => archive.parse({ url })), archive]);

export type EndpointSettings = z.output<typeof settings>;
type ArchiveSettings = z.output<typeof archive>;
/** How a place is reached, whatever it is used for. */
export type PlaceSettings = ArchiveSettings & Partial<EndpointSettings>;
