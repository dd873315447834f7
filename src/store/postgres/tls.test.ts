import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ordinaryUser, startPostgres } from '../../../test/support/postgres.ts';
import { makeCertificate } from '../../../test/support/servers/ftp.ts';
import { openForTest, select } from '../../../test/support/stores.ts';

it('encrypts a connection to another host if the server can, unless the URL says otherwise', async () => {
  // An address of this machine that Waybill takes for another's.
  const server = await startPostgres('127.0.0.1,127.0.0.2');
  onTestFinished(server.stop);
  const storeAt = (host, query = '') =>
    openForTest({ kind: 'postgres', url: `postgres://postgres@${host}:${server.port}/postgres${query}` });
  const isEncrypted = async (...where) =>
    (await select(await storeAt(...where), 'select ssl from pg_stat_ssl where pid = pg_backend_pid()'))[0].ssl;
  expect(await isEncrypted('127.0.0.2')).toBe(false);

  const [key, certificate] = ['server.key', 'server.crt'].map((name) => join(server.data, name));
  makeCertificate(key, certificate);
  const { uid = -1, gid = -1 } = ordinaryUser();
  chownSync(key, uid, gid);
  await server.restart('ssl=on');
  expect(await isEncrypted('127.0.0.2')).toBe(true);
  expect(await isEncrypted('127.0.0.2', '?connect_timeout=5')).toBe(true);
  expect(await isEncrypted('127.0.0.2', '?sslmode=disable')).toBe(false);
  expect(await isEncrypted('127.0.0.1')).toBe(false);
  expect(await isEncrypted('127.0.0.1', `?sslmode=verify-full&sslrootcert=${certificate}`)).toBe(true);
  await expect(storeAt('127.0.0.2', '?sslmode=verify-full')).rejects.toThrow('self-signed certificate');
});
