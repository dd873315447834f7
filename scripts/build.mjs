import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

// Every command needs these three. Loaded file by file they take 150 ms; bundled, about a tenth of that.
const bundled = ['commander', 'yaml', 'zod'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { main: 'src/cli/main.ts', worker: 'src/reading/worker.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  // A bundle's constants become variables, which V8 reads afresh at each use. This writes the numbers in place.
  minifySyntax: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(dependencies).filter((name) => !bundled.includes(name)),
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
