// Loads the user's own code from a workspace's functions/ folder.
import { createRequire } from 'node:module';
import { delimiter, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import type { ModuleLoader } from '../contract/layout/functions.ts';
import { enclosingWorkspace, isFile, shownPath } from './folders.ts';
import type { Environment } from './secrets.ts';

const FUNCTIONS_FOLDER = 'functions';
const EXTENSIONS = ['.ts', '.mts', '.js', '.mjs'];

/** The same environment, in which any workspace's code may run. */
export const allowingCode = (environment: Environment): Environment => ({
  ...environment,
  WAYBILL_ALLOW_CODE: parse(process.cwd()).root,
});

/** Leave comes from outside the workspace, since a stranger's folder can hold a waybill.yaml too. */
function isAllowed(path: string, environment: Environment): boolean {
  const folders = (environment.WAYBILL_ALLOW_CODE ?? '').split(delimiter).filter(isAbsolute);
  return folders.some((folder) => relative(folder, path).split(sep)[0] !== '..');
}

/** The module and its own imports are read afresh, so that a service takes up changes. Packages load as usual. */
function exportsOf(path: string): Record<string, unknown> {
  const { buildSync } = createRequire(import.meta.url)('esbuild') as typeof import('esbuild');
  const { outputFiles } = buildSync({
    entryPoints: [path],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'cjs',
    target: `node${process.versions.node}`,
    define: { 'import.meta.filename': '__filename', 'import.meta.dirname': '__dirname', 'import.meta.url': '__url' },
    write: false,
    logLevel: 'silent',
  });
  const module = { exports: {} };
  const given = {
    module,
    exports: module.exports,
    require: createRequire(path),
    __filename: path,
    __dirname: dirname(path),
    __url: pathToFileURL(path).href,
  };
  compileFunction(outputFiles[0]!.text, Object.keys(given), { filename: path })(...Object.values(given));
  return module.exports;
}

function load(name: string | undefined, folder: string, environment: Environment): ReturnType<ModuleLoader> {
  if (name === undefined) return `name the \`module\` in ${FUNCTIONS_FOLDER}/ that exports these functions`;
  const stem = join(enclosingWorkspace(folder) ?? folder, FUNCTIONS_FOLDER, name);
  const path = EXTENSIONS.map((extension) => stem + extension).find(isFile);
  if (path === undefined) return `there is no file ${shownPath(stem)}.ts`;
  if (!isAllowed(path, environment))
    return `this layout would run the code in ${shownPath(path)}; if you trust it, add --allow-code (in a program, \`allowCode\`)`;
  try {
    return exportsOf(path);
  } catch (error) {
    return `${shownPath(path)} cannot be loaded: ${String((error as Error)?.message ?? error).replaceAll('\n', ' ')}`;
  }
}

/** For the layout at this path. Its module is loaded once. */
export function moduleLoader(layoutPath: string, environment: Environment): ModuleLoader {
  const folder = dirname(resolve(layoutPath));
  let loaded: ReturnType<ModuleLoader> | undefined;
  return (name) => {
    if (typeof loaded !== 'object') loaded = load(name, folder, environment);
    return loaded;
  };
}
