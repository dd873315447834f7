// Node 20 cannot run TypeScript, and a bundle would move the test servers away from the files that they need.
import { readFile } from 'node:fs/promises';
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

export async function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const { code } = await transform(await readFile(new URL(url), 'utf8'), { loader: 'ts', target: 'node20' });
  return { format: 'module', source: code, shortCircuit: true };
}

const { transform } = isMainThread ? {} : await import('esbuild');
if (isMainThread) {
  register(import.meta.url);
  await import('./main.ts');
}
