import { build } from 'esbuild';

/** ES modules, split so that a program loads the engine only if it opens a workspace. Node can `require` them too. */
export function buildLibrary(shared) {
  return build({
    ...shared,
    entryPoints: ['src/library/index.ts'],
    outdir: 'dist/library',
    format: 'esm',
    splitting: true,
    // The bundled CommonJS packages ask for Node's own modules this way.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
    },
  });
}
