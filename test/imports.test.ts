import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

const source = join(import.meta.dirname, '..', 'src');

const pure = ['finding', 'expression', 'contract', 'codec'];
const belowEngine = [
  ...pure,
  'workspace',
  'reading',
  'wrapping',
  'convert',
  'store',
  'load',
  'extract',
  'archive',
  'transport',
  'notify',
];

/** What each folder of src/ may import: whole folders, or single files. */
const allowed = {
  finding: [],
  expression: ['finding'],
  contract: ['finding', 'expression'],
  codec: ['finding', 'expression', 'contract'],
  workspace: ['finding', 'expression', 'contract', 'codec/kind.ts'],
  reading: [...pure, 'convert/encoding.ts'],
  wrapping: ['finding', 'contract', 'reading/zip-entry.ts'],
  store: [
    'finding',
    'expression',
    'contract/model.ts',
    'codec/batch.ts',
    'codec/memory.ts',
    'transport/folder/durable.ts',
  ],
  convert: [...pure, 'store'],
  load: ['finding', 'expression', 'contract', 'codec/batch.ts', 'store'],
  extract: [...pure, 'store', 'load'],
  transport: ['finding', 'contract'],
  notify: ['finding', 'contract', 'transport/fault.ts', 'transport/site.ts'],
  archive: ['finding', 'reading/source.ts', 'reading/belt.ts', 'reading/thread.ts', 'transport'],
  engine: belowEngine,
  authoring: ['finding', 'expression', 'contract', 'codec'],
  operations: ['authoring', ...belowEngine, 'engine'],
  server: [
    'finding',
    'operations',
    'contract/server.ts',
    'contract/scalars.ts',
    'contract/duration.ts',
    'workspace/package.ts',
  ],
  service: [...belowEngine, 'engine', 'operations', 'server'],
  console: ['operations', 'server'],
  library: [...pure, 'workspace', 'reading', 'operations', 'convert/spelling.ts', 'cli/command.ts', 'cli/commands.ts'],
  cli: ['finding', 'service', 'operations', 'workspace/package.ts', 'workspace/modules.ts'],
};

const files = readdirSync(source, { recursive: true })
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => /\.tsx?$/.test(path) && !path.endsWith('.test.ts'));
const folderOf = (path) => path.split('/')[0];

const imports = files.flatMap((file) =>
  [...readFileSync(join(source, file), 'utf8').matchAll(/(?:\bfrom |\bimport[ (])'([^']+)'/g)].map(([, name]) => ({
    file,
    target: name.startsWith('.') ? relative(source, join(source, dirname(file), name)).replaceAll(sep, '/') : undefined,
    name,
  })),
);

test('every folder has its row in the table', () => {
  expect([...new Set(files.map(folderOf))].sort()).toEqual(Object.keys(allowed).sort());
});

test('a folder imports only what its row allows', () => {
  const crossings = imports.filter(({ file, target }) => target && folderOf(target) !== folderOf(file));
  const isAllowed = ({ file, target }) =>
    allowed[folderOf(file)]?.some((entry) => [target, folderOf(target)].includes(entry));
  expect(crossings.length).toBeGreaterThan(0);
  expect(
    crossings.filter((crossing) => !isAllowed(crossing)).map(({ file, target }) => `${file} -> ${target}`),
  ).toEqual([]);
});

test('contracts and the codec do no I/O', () => {
  const reaching = imports.filter(
    ({ file, name }) =>
      pure.includes(folderOf(file)) && /^node:(fs|net|https?|child_process|worker_threads)/.test(name),
  );
  expect(reaching).toEqual([]);
});

test('the console takes only types from the rest', () => {
  const outward = imports.filter(
    ({ file, target }) => folderOf(file) === 'console' && target && folderOf(target) !== 'console',
  );
  const isOfTypes = ({ file, name }) =>
    [...readFileSync(join(source, file), 'utf8').matchAll(/^(?:import|export) (type )?[^;]*?'([^']+)';/gm)].every(
      ([, type, from]) => from !== name || type,
    );
  expect(outward.length).toBeGreaterThan(0);
  expect(outward.filter((crossing) => !isOfTypes(crossing))).toEqual([]);
});
