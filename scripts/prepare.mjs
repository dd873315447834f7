// What npm runs before it packs or links a clone, and when it installs from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const { npm_execpath, npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_: gitUrl } = process.env;

// npm would link to its temporary clone and then remove it, leaving a command that leads nowhere.
if (gitUrl && npm_config_global === 'true' && npm_config_install_links !== 'true') {
  console.error('To install Waybill globally from a git URL, run: npm install --global --install-links URL');
  process.exit(1);
}

// npm gives a clone no build tools when it packs it, or installs it globally.
if (!existsSync('node_modules')) {
  const here = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false'];
  const stdio = ['ignore', process.stderr, process.stderr];
  execFileSync(process.execPath, [npm_execpath, 'ci', '--include=dev', '--ignore-scripts', ...here], { stdio });
}

await import('./build.mjs');
await import('./build-types.mjs');
await import('./build-notices.mjs');
