import { readFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';

const ENTRY = 'src/library/index.ts';

/** The files that every program loads. */
async function eagerFiles(options) {
  const { metafile } = await build({ ...options, metafile: true, write: false });
  const eager = new Set([ENTRY]);
  for (const file of eager)
    for (const { path, kind, external } of metafile.inputs[file].imports)
      if (!external && kind !== 'dynamic-import') eager.add(path);
  return eager;
}

/**
 * esbuild makes a chunk for each set of importers, which cut the codec into fifty files for Node to load.
 * If every lazy file imports the entry, the codec has one set, and stays in one piece.
 */
const keepingWhole = (eager) => ({
  name: 'keep the codec whole',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      if (eager.has(relative('.', path).replaceAll(sep, '/'))) return undefined;
      return { loader: 'ts', contents: `import ${JSON.stringify(resolve(ENTRY))};${readFileSync(path, 'utf8')}` };
    });
  },
});

/** ES modules, split so that a program loads the engine only if it opens a workspace. Node can `require` them too. */
export async function buildLibrary(shared) {
  const options = {
    ...shared,
    entryPoints: [ENTRY],
    outdir: 'dist/library',
    format: 'esm',
    splitting: true,
    // The bundled CommonJS packages ask for Node's own modules this way.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
    },
  };
  await build({ ...options, plugins: [keepingWhole(await eagerFiles(options))] });
}
