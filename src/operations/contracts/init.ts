import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, extname, join, relative, sep } from 'node:path';
import * as z from 'zod';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { CONTRACT_EXTENSIONS, filesIn, SETTINGS_FILE, stemOf } from '../../workspace/folders.ts';
import { packagePath } from '../../workspace/package.ts';
import { operation } from '../operation.ts';

/** The editor's schemas are copied in, since the package may be anywhere on a colleague's machine. */
const SCHEMAS = '.schemas';
const SCHEMA_COMMENT = /^# yaml-language-server:.*\n/;
const GITIGNORE = '.waybill/\ninbox/\n';
/** What running an example in place leaves behind. */
const leftovers = new Set(['inbox', 'node_modules']);

/** An example's part in `waybill demo`, which is of no use in a copy. */
export const DEMO_SCRIPT = 'demo.mjs';

/** The examples' generators share this file, which lies above them. A copy has its own. */
const GENERATING = 'generating.mjs';
const GENERATOR = 'generate.mjs';

export const exampleNames = (): string[] =>
  readdirSync(packagePath('examples')).filter((name) => existsSync(packagePath('examples', name, SETTINGS_FILE)));

function sourceFolder(example: string | undefined): string {
  if (example === undefined) return packagePath('template');
  const examples = exampleNames();
  if (examples.includes(example)) return packagePath('examples', example);
  throw new Failure('usage', `there is no example \`${example}\`${suggestion(example, examples)}`);
}

function filesUnder(folder: string, inside = ''): string[] {
  return readdirSync(join(folder, inside), { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && !leftovers.has(name) && name !== DEMO_SCRIPT)
    .flatMap((entry) =>
      entry.isDirectory() ? filesUnder(folder, join(inside, entry.name)) : join(inside, entry.name),
    );
}

function schemaFor(path: string): string | undefined {
  if (path === SETTINGS_FILE) return 'workspace';
  const kinds: Record<string, string> = {
    layouts: 'layout',
    interfaces: 'interface',
    actions: 'action',
    reports: 'report',
    tests: 'cases',
  };
  return CONTRACT_EXTENSIONS.includes(extname(path)) ? kinds[path.split(sep)[0]!] : undefined;
}

function contentsOf(source: string, path: string): string | Buffer {
  const bytes = readFileSync(join(source, path));
  if (path === GENERATOR) return bytes.toString().replace(`'../${GENERATING}'`, `'./${GENERATING}'`);
  const schema = schemaFor(path);
  if (schema === undefined) return bytes;
  const address = relative(dirname(path), join(SCHEMAS, `${schema}.json`)).replaceAll(sep, '/');
  return `# yaml-language-server: $schema=${address}\n${bytes.toString().replace(SCHEMA_COMMENT, '')}`;
}

export const init = operation({
  summary: 'Make a workspace with one small working interface, or a copy of an example.',
  role: 'admin',
  input: z.strictObject({
    dir: z.string().min(1).describe('the folder to make or to fill; no file in it is overwritten'),
    example: z.string().optional().describe('the example to copy').meta({ placeholder: 'name' }),
  }),

  async run({ dir, example }) {
    const source = sourceFolder(example);
    const files = new Map<string, string | Buffer>(filesUnder(source).map((path) => [path, contentsOf(source, path)]));
    if (files.has(GENERATOR)) files.set(GENERATING, readFileSync(packagePath('examples', GENERATING)));
    for (const name of readdirSync(packagePath('schemas'))) {
      files.set(join(SCHEMAS, name), readFileSync(packagePath('schemas', name)));
    }
    // A repository made by a hosting site starts with these two, and its owner's words stand.
    if (existsSync(join(dir, 'README.md'))) files.delete('README.md');
    const taken = [...files.keys()].filter((path) => existsSync(join(dir, path)));
    if (taken.length > 0) {
      const first = taken.includes(SETTINGS_FILE) ? SETTINGS_FILE : taken[0];
      throw new Failure('usage', `${dir} already holds ${first}, and init overwrites nothing; name another folder`);
    }

    mkdirSync(join(dir, 'inbox'), { recursive: true });
    for (const [path, contents] of files) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), contents, { flag: 'wx' });
    }
    const ignores = join(dir, '.gitignore');
    writeFileSync(ignores, existsSync(ignores) ? `\n${GITIGNORE}` : GITIGNORE, { flag: 'a' });
    return {
      directory: dir,
      interfaces: filesIn(join(dir, 'interfaces'), CONTRACT_EXTENSIONS).map(stemOf),
      files: [...files.keys(), '.gitignore'].sort(),
    };
  },
});
