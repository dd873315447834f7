// The partner's own tools: a keyring of real gpg, in a folder of its own.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const PASSPHRASE = 'correct horse battery';

export const tool = (program, words, input?, cwd?) =>
  execFileSync(program, words, { input, cwd, stdio: 'pipe', maxBuffer: 1 << 28 });

export function startGpg() {
  const home = mkdtempSync(join(tmpdir(), 'waybill-gpg-'));
  writeFileSync(join(home, 'gpg-agent.conf'), 's2k-count 65536\n');
  const always = ['--homedir', home, '--batch', '--pinentry-mode', 'loopback', '--passphrase', PASSPHRASE];
  const gpg = (words, input?) => tool('gpg', [...always, ...words.split(' ')], input);
  for (const name of ['ours', 'partner', 'stranger']) gpg(`--quick-generate-key ${name} future-default default never`);
  return {
    gpg,
    files: {
      'keys/ours.key': gpg('--armor --export-secret-keys ours'),
      'keys/ours.asc': gpg('--armor --export ours'),
      'keys/partner.asc': gpg('--armor --export partner'),
      'keys/stranger.asc': gpg('--armor --export stranger'),
      'keys/passphrase': PASSPHRASE,
    },
    close() {
      tool('gpgconf', ['--homedir', home, '--kill', 'gpg-agent']);
      rmSync(home, { recursive: true, force: true });
    },
  };
}
