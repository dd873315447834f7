import { readFileSync } from 'node:fs';
import type { Transporter } from 'nodemailer';
import { Failure } from '../finding/failure.ts';
import { faultOf } from '../transport/fault.ts';
import { pathFrom } from '../transport/site.ts';
import type { Channel, Line, Message } from './message.ts';
import { targetOf } from './url.ts';

/** The server took a message for some recipients and refused others. */
export class PartlySent extends Failure {
  readonly reached: readonly string[];

  constructor(message: string, reached: readonly string[]) {
    super('outside', message);
    this.reached = reached;
  }
}

const TLS_ADVICE = 'Name its authority in `ca`, or set `tls: none` to send unencrypted';

async function withServer<T>(line: Line, work: (server: Transporter) => Promise<T>): Promise<T> {
  const { smtp, tls, ca } = line.settings;
  const { url, user, password } = targetOf(line.secret(smtp!), ['smtp:', 'smtps:']);
  const secure = url.protocol === 'smtps:';
  const authority = ca && pathFrom(line.directory, line.secret(ca));
  const { createTransport } = await import('nodemailer');
  try {
    const server = createTransport({
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port || (secure ? 465 : user ? 587 : 25)),
      secure,
      auth: user ? { user, pass: password } : undefined,
      requireTLS: tls === 'required' || (tls === undefined && password !== ''),
      ignoreTLS: tls === 'none',
      tls: { ca: authority && readFileSync(authority) },
      connectionTimeout: line.timeout,
      greetingTimeout: line.timeout,
      socketTimeout: line.timeout,
      dnsTimeout: line.timeout,
    });
    return await work(server).finally(() => server.close());
  } catch (error) {
    if (error instanceof Failure) throw error;
    const isAuthority = (error as NodeJS.ErrnoException).path !== undefined;
    const reason = line.censor(faultOf(error).message, password);
    if (isAuthority) throw new Failure('usage', `the file that \`ca\` names cannot be read: ${reason}`);
    if (/certificate/.test(reason)) throw new Failure('outside', `${reason}. ${TLS_ADVICE}`);
    const unencrypted = /STARTTLS/.test(reason) ? '. To send unencrypted, set `tls: none`' : '';
    throw new Failure('outside', reason + unencrypted);
  }
}

/** Spelt as the server is told them, and so as it refuses them: a domain may become Punycode. */
async function recipientsIn(to: string): Promise<string[]> {
  const { default: parseAddresses } = await import('nodemailer/lib/addressparser');
  const { default: MimeNode } = await import('nodemailer/lib/mime-node');
  const spelt = parseAddresses(to, { flatten: true }).map(
    ({ address }) => new MimeNode().setEnvelope({ to: address }).getEnvelope().to[0] ?? '',
  );
  if (spelt.length > 0 && spelt.every((address) => address.includes('@'))) return spelt;
  throw new Failure('usage', '`email` holds something that is not an address');
}

async function mail(line: Line, { subject, text, html }: Message, reached: readonly string[]): Promise<void> {
  const [from, to] = [line.secret(line.settings.from!), line.settings.email!.map(line.secret).join(', ')];
  const awaiting = (await recipientsIn(to)).filter((address) => !reached.includes(address));
  if (awaiting.length === 0) return;
  const headers = { 'Auto-Submitted': 'auto-generated' };
  const { rejected = [] } = await withServer(line, (server) =>
    server.sendMail({ from, to, subject, text, html, headers, envelope: { from, to: awaiting }, signal: line.signal }),
  );
  const refused = new Set(rejected.map((address: string) => address.toLowerCase()));
  if (refused.size === 0) return;
  const taken = awaiting.filter((address) => !refused.has(address.toLowerCase()));
  throw new PartlySent(`the server refused ${rejected.join(', ')}`, [...reached, ...taken]);
}

export const emailChannel = (line: Line): Channel => ({
  send: (message, reached = []) => mail(line, message, reached),
  async probe() {
    await withServer(line, (server) => server.verify());
    return 'open a session';
  },
});
