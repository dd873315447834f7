import { hash } from 'node:crypto';
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { cacheCommands, cacheWorker } from './build-caches.mjs';
import { buildConsole } from './build-console.mjs';
import { deferring } from './build-deferred.mjs';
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
    plugins: [deferring],
    define: { 'import.meta.url': 'moduleUrl' },
  });
  // A script has no `import()` of its own, so its launcher lends it one.
  const body = outputFiles[0].text.replaceAll('await import(', 'await importModule(');
  const ascii = body.replace(/[^\0-~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync(
    `dist/${name}.bundle.cjs`,
    `module.exports = (function (require, moduleUrl, importModule) {\nconst BUILD = '${hash('sha256', ascii)}';\n${ascii}\n});`,
  );
  copyFileSync('scripts/launch.cjs', `dist/${name}.cjs`);
  chmodSync(`dist/${name}.cjs`, 0o755);
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await buildConsole();
await buildLibrary(shared);
await bundle('main', 'src/cli/main.ts');
await bundle('decoder', 'src/reading/worker.ts');
await bundle('proofreader', 'src/reading/proofreader.ts');
await bundle('packer', 'src/archive/worker.ts');

cacheCommands();
for (const name of ['decoder', 'packer', 'proofreader']) cacheWorker(name);
