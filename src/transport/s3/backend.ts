import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { S3, type S3ClientConfig } from '@aws-sdk/client-s3';
import { Failure } from '../../finding/failure.ts';
import { placeOf, type ServerAddress } from '../address.ts';
import { tlsOptions } from '../certificates.ts';
import type { Backend } from '../session.ts';
import { type Site, spellings } from '../site.ts';
import { Bucket } from './bucket.ts';

/** Below any server's own, so that we close an idle connection before it does. */
const KEEP_ALIVE_MILLISECONDS = 4000;

const secretOf = (site: Site<ServerAddress>): string | undefined => site.text('secret_key') ?? site.address.password;

function serverOf(site: Site<ServerAddress>): URL | undefined {
  const server = site.text('server');
  if (site.address.port) throw new Failure('usage', '`url` names a bucket, as in s3://bucket/folder: set `server` too');
  if (server === undefined) return undefined;
  if (/^https?:\/\/[^@]+$/i.test(server) && URL.canParse(server)) return new URL(server);
  throw new Failure('usage', '`server` is a URL with no password, such as https://minio.example.com:9000');
}

function configOf(site: Site<ServerAddress>): S3ClientConfig {
  const [accessKeyId, secretAccessKey] = [site.text('access_key') ?? site.address.user, secretOf(site)];
  if (!accessKeyId !== !secretAccessKey) throw new Failure('usage', '`access_key` and `secret_key` go together');
  const server = serverOf(site);
  return {
    ...(server && { endpoint: server.href, forcePathStyle: true }),
    ...(accessKeyId && secretAccessKey && { credentials: { accessKeyId, secretAccessKey } }),
    region: site.text('region') ?? (process.env.AWS_REGION || 'us-east-1'),
    followRegionRedirects: true,
    // Which calls may be repeated is not the SDK's to decide.
    maxAttempts: 1,
    // Each body's SHA-256 is in its signature already, and many servers know no other checksum.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    expectContinueHeader: false,
  };
}

export function bucketBackend<S>(site: Site<ServerAddress>, use: (bucket: Bucket) => S): Backend<S> {
  // The SDK would warn every command that its later versions need a later Node.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  configOf(site);
  const server = serverOf(site);
  const pool = { keepAlive: true, timeout: KEEP_ALIVE_MILLISECONDS, maxSockets: 64 };
  const tls = server?.protocol === 'http:' ? {} : tlsOptions(site, server?.hostname);
  const connect = async (): Promise<S> => {
    const agents = { httpAgent: new HttpAgent(pool), httpsAgent: new HttpsAgent({ ...pool, ...tls }) };
    const requestHandler = { ...agents, connectionTimeout: site.timeout, socketTimeout: site.timeout };
    return use(new Bucket(site, new S3({ ...configOf(site), requestHandler })));
  };
  const place = placeOf(site.address) + (server ? ` at ${server.host}` : '');
  return { place, serial: false, secrets: () => spellings(secretOf(site)), connect };
}
