// Writes the files that are made from the code or from saved results. With --check, it only fails if one is stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { benchmarkPages } from '../bench/report/page.mjs';

// Node 20 does not run TypeScript.
const bundle = '.cache/generated.mjs';
await build({
  entryPoints: ['scripts/generated.ts'],
  outfile: bundle,
  bundle: true,
  format: 'esm',
  packages: 'external',
});
const { generatedFiles } = await import(`../${bundle}`);

for (const [path, text] of Object.entries({ ...generatedFiles(), ...benchmarkPages() })) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} is stale: run npm run generate`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    console.log(`Wrote ${path}`);
  }
}
