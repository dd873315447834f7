// The licences of the packages whose code is bundled into dist/, which must go with that code.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const { metafile } = await build({
  entryPoints: ['src/cli/main.ts', 'src/library/index.ts', 'src/reading/worker.ts', 'src/console/main.tsx'],
  external: Object.keys(dependencies).filter((name) => name !== 'zod'),
  bundle: true,
  platform: 'node',
  format: 'esm',
  outdir: 'dist',
  write: false,
  metafile: true,
});

const packageOf = (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [];

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} is bundled, and has no licence file`);
  return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, 'utf8').trim()}\n`;
}

const folders = [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))].sort();
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', folders.map(noticeOf).join(`\n${'-'.repeat(80)}\n\n`));
