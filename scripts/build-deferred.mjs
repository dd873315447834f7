// Some modules build hundreds of zod schemas as they load, and a command whose contract is in the cache calls none of them.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** Each exports only functions and types. */
const DEFERRED = [
  'src/contract/interface/compile.ts',
  'src/contract/layout/compile.ts',
  'src/workspace/documents.ts',
  'src/workspace/settings.ts',
].map((path) => resolve(path));

function standIn(path) {
  const exported = [...readFileSync(path, 'utf8').matchAll(/^export (?!type|interface)(\w+) (\w+)/gm)];
  if (exported.some(([, kind]) => kind !== 'function')) throw new Error(`${path} exports more than functions`);
  const real = `require(${JSON.stringify(path)})`;
  return exported.map(([, , name]) => `export const ${name} = (...given) => ${real}.${name}(...given);`).join('\n');
}

/** Loads each of them at its first call. */
export const deferring = {
  name: 'defer',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => {
      const file = resolve(resolveDir, path);
      return DEFERRED.includes(file) ? { path: file, suffix: '?deferred' } : undefined;
    });
    onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => (suffix ? { contents: standIn(path) } : undefined));
  },
};
