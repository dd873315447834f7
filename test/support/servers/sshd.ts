import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ordinaryUser } from '../postgres.ts';
import { type FileServer, findProgram, launch, makeHome, PASSWORD, USER } from './server.ts';

export const PASSPHRASE = 'open the pod bay';

export interface Sshd extends FileServer {
  /** The path of a key that may log in, locked with PASSPHRASE. */
  readonly privateKey: string;
  /** The paths of its public keys, in the order that a client prefers. */
  readonly hostKeys: readonly string[];
}

const run = (program: string, ...words: string[]): string => execFileSync(program, words, { encoding: 'utf8' }).trim();

export const fingerprintIn = (file: string): string => run('ssh-keygen', '-lf', file).split(' ')[1]!;

/** OpenSSH, by password or key. nss_wrapper gives it a user of its own, so the machine's accounts are not touched. */
export async function startSshd(...more: string[]): Promise<Sshd> {
  const home = await makeHome('sshd');
  const { folder, port } = home;
  const path = (name: string): string => join(home.home, name);
  const types = ['ed25519', 'ecdsa'];
  for (const type of types) run('ssh-keygen', '-q', '-t', type, '-N', '', '-f', path(type));
  run('ssh-keygen', '-q', '-t', 'ed25519', '-a', '1', '-N', PASSPHRASE, '-f', path('key'));
  const user = ordinaryUser();
  const { uid = process.getuid!(), gid = process.getgid!() } = user;
  const hash = run('openssl', 'passwd', '-6', PASSWORD);
  writeFileSync(path('passwd'), `${USER}:${hash}:${uid}:${gid}::${folder}:/bin/sh\n`);
  writeFileSync(path('group'), `${USER}:x:${gid}:\n`);
  const lines = [`ListenAddress 127.0.0.1:${port}`, ...types.map((type) => `HostKey ${path(type)}`)];
  lines.push(`AuthorizedKeysFile ${path('key.pub')}`, 'PidFile none', 'StrictModes no', 'UsePAM no', 'MaxStartups 100');
  lines.push('PasswordAuthentication yes', 'Subsystem sftp internal-sftp -u 0', 'ForceCommand internal-sftp -u 0');
  lines.push('DisableForwarding yes', ...more);
  // Newer versions shut out an address after a few refused logins.
  if (readFileSync(findProgram('sshd')).includes('persourcepenalties')) lines.push('PerSourcePenalties no');
  writeFileSync(path('config'), `${lines.join('\n')}\n`);
  const env = { LD_PRELOAD: 'libnss_wrapper.so', NSS_WRAPPER_PASSWD: path('passwd'), NSS_WRAPPER_GROUP: path('group') };
  const server = await launch(home, { command: [findProgram('sshd'), '-D', '-e', '-f', path('config')], env, user });
  const url = `sftp://${USER}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}${folder}`;
  const hostKeys = types.map((type) => path(`${type}.pub`));
  const settings = { url, host_key: fingerprintIn(hostKeys[0]!) };
  return { ...server, folder, url, settings, privateKey: path('key'), hostKeys };
}
