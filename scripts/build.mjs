import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { buildConsole } from './build-console.mjs';
import { buildLibrary } from './build-library.mjs';

// Whatever is no dependency is bundled. So is zod, which loads ten times faster that way; the library's types need its package.
const bundled = ['zod'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const shared = {
  bundle: true,
  // A bundle's constants become variables, which V8 reads afresh at each use. This writes the numbers in place.
  minifySyntax: true,
  platform: 'node',
  target: 'node20',
  external: Object.keys(dependencies).filter((dependency) => !bundled.includes(dependency)),
  logLevel: 'warning',
};

async function bundle(name, entry) {
  const { outputFiles } = await build({
    ...shared,
    entryPoints: [entry],
    write: false,
    format: 'cjs',
    define: { 'import.meta.url': 'moduleUrl' },
  });
  // A script has no `import()` of its own, so its launcher lends it one.
  const body = outputFiles[0].text.replaceAll('await import(', 'await importModule(');
  const ascii = body.replace(/[^\0-~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const source = `(function (require, moduleUrl, importModule) {\n${ascii}\n})`;
  writeFileSync(`dist/${name}.bundle.js`, source);
  writeFileSync(`dist/${name}.cache`, new Script(source).createCachedData());
  copyFileSync('scripts/launch.cjs', `dist/${name}.cjs`);
  chmodSync(`dist/${name}.cjs`, 0o755);
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await buildConsole();
await buildLibrary(shared);
await bundle('main', 'src/cli/main.ts');
await bundle('decoder', 'src/reading/worker.ts');
await bundle('packer', 'src/archive/worker.ts');

// V8 compiles a function when it is first called, so the cache is taken again after a real command.
const main = JSON.stringify(resolve('dist/main.cjs'));
const example = 'examples/horizon-mi';
const words = [
  '-C',
  example,
  'check',
  'horizon-mi',
  ...readdirSync(`${example}/samples`).map((name) => `samples/${name}`),
];
const warmUp = `const script = require(${main});
  process.on('exit', () => require('node:fs').writeFileSync('dist/main.cache', script.createCachedData()));`;
writeFileSync('dist/warm-up.cjs', warmUp);
execFileSync(process.execPath, ['dist/warm-up.cjs', ...words]);
rmSync('dist/warm-up.cjs');
