import { join } from 'node:path';
import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { findProgram, launch, makeHome, PASSWORD, type Server, USER } from './server.ts';

export const BUCKET = 'exchange';

/** `client` is for looking at the bucket as a partner would. */
export async function startMinio(): Promise<Server & { readonly client: S3Client }> {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const home = await makeHome('minio');
  const program = findProgram('minio', join(import.meta.dirname, '../../../.cache/minio/bin'));
  const endpoint = `http://127.0.0.1:${home.port}`;
  const credentials = { accessKeyId: USER, secretAccessKey: PASSWORD };
  const region = 'us-east-1';
  const client = new S3Client({ endpoint, region, credentials, forcePathStyle: true, maxAttempts: 1 });
  const server = await launch(home, {
    command: [program, 'server', home.folder, '--quiet', '--address', `127.0.0.1:${home.port}`],
    env: { MINIO_BROWSER: 'off', MINIO_UPDATE: 'off', MINIO_ROOT_USER: USER, MINIO_ROOT_PASSWORD: PASSWORD },
    // It takes connections some time before it serves them.
    isReady: () =>
      client.send(new CreateBucketCommand({ Bucket: BUCKET })).then(
        () => true,
        (error) => error.name === 'BucketAlreadyOwnedByYou',
      ),
  });
  const url = `s3://${BUCKET}/`;
  const settings = { url, server: endpoint, region, access_key: USER, secret_key: PASSWORD };
  return { ...server, url, settings, client, close: () => server.close().finally(() => client.destroy()) };
}
