import { build } from 'esbuild';

/** The browser app, as the few flat files that the server gives out. */
export function buildConsole() {
  return build({
    entryPoints: [
      { in: 'src/console/main.tsx', out: 'console' },
      { in: 'src/console/styles/console.css', out: 'console' },
      { in: 'src/console/index.html', out: 'index' },
      { in: 'src/console/icon.svg', out: 'icon' },
    ],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/console',
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2023',
    logLevel: 'warning',
  });
}
