import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ordinaryUser } from '../postgres.ts';
import { type FileServer, findProgram, launch, makeHome, PASSWORD, USER } from './server.ts';

/** `bare` has no SIZE, MDTM or EPSV. `echo` refuses the login and repeats the password. */
export type Habit =
  'no-mlsd' | 'bare' | 'dos' | 'unknown-style' | 'empty-list-a' | 'rename-refuses' | 'no-rename' | 'no-delete' | 'echo';

/** pyftpdlib: plain FTP with a password and MLSD, whose rename overwrites. */
export async function startFtp(...habits: Habit[]): Promise<FileServer & { commands(): string[] }> {
  const home = await makeHome('ftp');
  const { folder, port } = home;
  const log = join(home.home, 'commands');
  writeFileSync(log, '');
  const options = JSON.stringify({ folder, port, habits, log, user: USER, password: PASSWORD });
  const server = await launch(home, { command: ['/usr/bin/python3', join(import.meta.dirname, 'pyftpd.py'), options] });
  const url = `ftp://${USER}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/`;
  return {
    ...server,
    folder,
    url,
    settings: { url },
    commands: () => readFileSync(log, 'utf8').split('\n').slice(0, -1),
  };
}

/** Self-signed. `names` are its subject's other names. */
export function makeCertificate(key: string, certificate: string, names = 'IP:127.0.0.1'): void {
  const kind = ['-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-days', '2'];
  const subject = ['-subj', '/CN=Waybill test', '-addext', `subjectAltName=${names}`];
  execFileSync('openssl', ['req', ...kind, ...subject, '-keyout', key, '-out', certificate], { stdio: 'pipe' });
}

/** vsftpd: anonymous, with no MLSD. */
export async function startVsftpd(
  tls?: 'explicit' | 'implicit',
  names?: string,
  ...more: string[]
): Promise<FileServer> {
  const home = await makeHome('vsftpd');
  const { folder, port } = home;
  const [key, ca, file] = ['key.pem', 'certificate.pem', 'vsftpd.conf'].map((name) => join(home.home, name));
  const on = ['listen', 'run_as_launching_user', 'anonymous_enable', 'write_enable', 'anon_upload_enable'];
  on.push('anon_mkdir_write_enable', 'anon_other_write_enable');
  const lines = [`listen_port=${port}`, 'listen_address=127.0.0.1', `anon_root=${folder}`, 'anon_umask=000'];
  lines.push('seccomp_sandbox=NO', 'background=NO', 'anon_world_readable_only=NO');
  if (tls) {
    makeCertificate(key!, ca!, names);
    on.push('ssl_enable', 'allow_anon_ssl', 'force_anon_logins_ssl', 'force_anon_data_ssl');
    lines.push(`rsa_cert_file=${ca}`, `rsa_private_key_file=${key}`, 'ssl_ciphers=HIGH');
  }
  if (tls === 'implicit') on.push('implicit_ssl');
  writeFileSync(file!, `${[...on.map((name) => `${name}=YES`), ...lines, ...more].join('\n')}\n`);
  const server = await launch(home, { command: [findProgram('vsftpd'), file!], user: ordinaryUser() });
  const url = `${tls ? 'ftps' : 'ftp'}://127.0.0.1:${port}/`;
  return { ...server, folder, url, settings: tls ? { url, tls, ca: ca! } : { url } };
}
