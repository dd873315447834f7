import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';
import { resolve } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { millisecondsOf } from '../contract/duration.ts';
import type { ServerSettings } from '../contract/server.ts';
import { Failure } from '../finding/failure.ts';
import { newSecret } from '../operations/access/secrets.ts';
import type { Context } from '../operations/context.ts';
import { asFailure } from '../operations/system-failure.ts';
import { createApp } from './app.ts';
import { Gate } from './gate.ts';
import type { Host, Listening, ListenOptions } from './host.ts';
import { SignOn } from './proxy.ts';
import { Site, visitor } from './site.ts';

type Workspace = Context['workspace'];

const MIN_SECRET_LENGTH = 16;
/** Node's own five minutes would cut off a large upload. */
const REQUEST_MILLISECONDS = 3_600_000;
/** How long requests have to finish when the server stops, before their connections are cut. */
const GRACE_MILLISECONDS = 3000;

function secretOf(workspace: Workspace, key: string, reference: string): string {
  const secret = workspace.secret(reference);
  if (secret.length >= MIN_SECRET_LENGTH && !/\s/.test(secret)) return secret;
  throw new Failure('usage', `server.${key} must have at least ${MIN_SECRET_LENGTH} characters, and no blanks`);
}

function serverFor(workspace: Workspace, { tls }: ServerSettings, listener: RequestListener): Server {
  const options = { requestTimeout: REQUEST_MILLISECONDS };
  if (!tls) return createServer(options, listener);
  const [cert, key] = [tls.certificate, tls.key].map((path) =>
    readFileSync(resolve(workspace.directory, workspace.secret(path))),
  );
  const passphrase = tls.passphrase && workspace.secret(tls.passphrase);
  try {
    return createSecureServer({ ...options, cert, key, passphrase }, listener);
  } catch (error) {
    throw new Failure('usage', `server.tls: the certificate and key cannot be used: ${(error as Error).message}`);
  }
}

async function bind(server: Server, { port, address }: ServerSettings): Promise<number> {
  await once(server.listen(port, address), 'listening').catch((error: NodeJS.ErrnoException) => {
    const advice = error.code === 'EADDRINUSE' ? '; choose another with --port' : '';
    const { message } = asFailure(error, `Cannot listen on ${address}, port ${port}`) ?? error;
    throw new Failure('outside', message + advice);
  });
  return (server.address() as AddressInfo).port;
}

async function shut(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  const cut = setTimeout(() => server.closeAllConnections(), GRACE_MILLISECONDS);
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  await closed;
  clearTimeout(cut);
  clearInterval(sweep);
}

function urlOf({ url, tls, address }: ServerSettings, port: number): string {
  if (url) return url.replace(/\/?$/, '/');
  const name = address === '0.0.0.0' || address === '::' ? 'localhost' : address;
  return `${tls ? 'https' : 'http'}://${isIPv6(name) ? `[${name}]` : name}:${port}/`;
}

/** Serves the API and the console. The `server` settings are read once, here. */
export async function listen(host: Host, options: ListenOptions): Promise<Listening> {
  const context = host.open(visitor());
  const { workspace } = context;
  await context.close();
  const declared = workspace.settings().server;
  const settings = { ...declared, port: options.port ?? declared.port, address: options.address ?? declared.address };
  const { link_token: given, proxy } = settings;
  const link = given === false ? undefined : given ? secretOf(workspace, 'link_token', given) : newSecret(24);
  const signOn = proxy && new SignOn(proxy, proxy.secret && secretOf(workspace, 'proxy.secret', proxy.secret));

  const stop = new AbortController();
  const siteOf = (one: Host): Site => new Site(one, settings, options.logger, stop.signal);
  const site = siteOf(host);
  const siblings = (options.siblings ?? []).map((sibling) => ({ ...sibling, site: siteOf(sibling.host) }));
  const gate = new Gate(site, { link, signOn, sessionMilliseconds: millisecondsOf(settings.session) });
  const app = await createApp({ site, siblings, gate, stopping: stop.signal });
  const server = serverFor(workspace, settings, getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const url = urlOf(settings, await bind(server, settings));
  if (!/^(127\.|::1$|localhost$)/.test(settings.address) && !url.startsWith('https:'))
    options.logger.warn({ url }, 'passwords and files will cross the network unencrypted; set `server.tls`');

  const idle = async (): Promise<void> => {
    for (const one of [site, ...siblings.map((wing) => wing.site)]) await one.idle();
  };
  let closing: Promise<void> | undefined;
  return {
    url,
    // A token that was set is a secret of the user's, and is never printed.
    link: link && !given ? `${url}?token=${link}` : url,
    close() {
      stop.abort();
      closing ??= shut(server).then(idle);
      return closing;
    },
  };
}
