// Makes the caches of compiled code that launch.cjs reads.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const compiled = (name) => new Script(`(module) => {${readFileSync(`dist/${name}.bundle.cjs`, 'latin1')}}`);
const save = (name, script) => writeFileSync(`dist/${name}.${process.versions.v8}.cache`, script.createCachedData());

/** A worker's bundle is small, so all of it is compiled. */
export function cacheWorker(name) {
  setFlagsFromString('--no-lazy');
  const script = compiled(name);
  setFlagsFromString('--lazy');
  save(name, script);
}

/** V8 compiles a function when it is first called, so these caches are taken after real commands. */
export function cacheCommands() {
  const script = compiled('main');
  for (const name of ['main', 'main-check']) save(name, script);
  const folder = mkdtempSync(join(tmpdir(), 'waybill-build-'));
  const warmUp = join(folder, 'warm-up.cjs');
  writeFileSync(
    warmUp,
    `const { cache, script } = require(${JSON.stringify(resolve('dist/main.cjs'))});
    process.on('exit', () => require('node:fs').writeFileSync(cache, script.createCachedData()));`,
  );
  // No variable of the builder's may take these commands to a real store.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('WAYBILL_')));
  env.WAYBILL_CACHE = join(folder, 'cache');
  const waybill = (...words) => execFileSync(process.execPath, [warmUp, ...words], { env });
  const example = join(folder, 'example');
  const samples = readdirSync('examples/horizon-mi/samples').map((name) => join(example, 'samples', name));
  try {
    waybill('init', example, '--example', 'horizon-mi');
    for (const command of ['check', 'check', 'load']) waybill('-C', example, command, 'horizon-mi', ...samples);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
