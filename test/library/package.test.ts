// Programs of a user's own, which find the built package in their node_modules.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadLayout } from '../../src/library/index.ts';
import { blocksOf } from '../manual/pages.ts';
import { environment, folderWith, root } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';
import { samples } from './samples.ts';

function project(files) {
  const cwd = folderWith({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/waybill'));
  const node = (...words) => spawnSync(process.execPath, words, { cwd, encoding: 'utf8', env: environment() });
  return { cwd, node };
}

const cards = `format: delimited
description: Ends a comment early */ if it can.
records:
  card:
    - { name: kind, codes: [debit, 'cre"dit'] }
    - { name: uses, type: integer, precision: 4 }
    - { name: serial, type: integer }
    - { name: limit, type: decimal, scale: 2, optional: true }
    - { name: expires, type: date, invalid: warn }
    - { name: colour, codes: [red], else: warn }
`;
const opening = `import { loadLayout, openWorkspace } from 'waybill';
import type { CardsLayout } from './cards.ts';
import type { NachaLayout } from './nacha.ts';
export const [cards, nacha] = [loadLayout<CardsLayout>('cards'), loadLayout<NachaLayout>('nacha')];
export const [card, entry] = [(await cards.read('a').toArray())[0]!, (await nacha.read('a').toArray())[0]!];
export const workspace = await openWorkspace('.');
`;
const right = `${opening}
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
export const same: [
  Same<typeof card.kind, 'debit' | 'cre"dit'>, Same<typeof card.uses, number>, Same<typeof card.serial, number | bigint>,
  Same<typeof card.limit, string | null | undefined>, Same<typeof card.expires, string | null>, Same<typeof card.colour, string>,
] = [true, true, true, true, true, true];
await cards.write([{ kind: 'debit', uses: 1, serial: 2n, expires: '2027-03-01', colour: 'red' }], process.stdout);
await nacha.encode(nacha.read(new Blob([]).stream()));
for await (const { columns } of cards.read('a').columns()) columns.limit satisfies (string | null)[];
(await workspace.load({ interface: 'cards', files: ['a'], dryRun: true })).files[0]!.status satisfies string;
(await workspace.status()).open_alerts satisfies number;
(await workspace.addUser({ name: 'ann', role: 'viewer' })).outcome satisfies string;
`;
const wrong = [
  'card.knid;',
  "card.kind === 'charge';",
  'card.limit.length;',
  'card.limit satisfies number | null | undefined;',
  'entry.amount;',
  "await cards.encode([{ kind: 'debit' }]);",
  "await cards.encode([{ kind: 'debit', uses: 1, serial: 2, expires: '', colour: '', limt: '1' }]);",
  "await workspace.load({ interface: 'cards' });",
  '(await workspace.run()).fils;',
];

/** The library page's snippets, after the names that they take from the text around them. */
const snippets = blocksOf(join(root, 'docs/library.md'), 'ts').map(({ body }, i) => [
  `snippet${i}.ts`,
  `${body}export {};`,
]);
const surroundings = `import type * as waybill from 'waybill';
declare global {
  const nacha: ReturnType<typeof waybill.loadLayout<import('./nacha.ts').NachaLayout>>;
  const payments: ReturnType<typeof waybill.loadLayout<import('./payments.ts').PaymentsLayout>>;
  const Rejected: typeof waybill.Rejected;
  const request: { body: ReadableStream<Uint8Array> };
  function stage(record: import('./nacha.ts').AnyRecord): Promise<void>;
  function commit(): Promise<void>;
  function rollBack(): Promise<void>;
}`;

test('with the generated types a right program and the manual compile, real records fit, and each wrong line fails', async () => {
  execFileSync(process.execPath, ['scripts/build-types.mjs'], { cwd: root });
  // A user may check these files too, and has the types of no other package.
  const declarations = readdirSync(join(root, 'dist/types'), { recursive: true }).filter((path) =>
    path.endsWith('.ts'),
  );
  const text = declarations.map((path) => readFileSync(join(root, 'dist/types', path), 'utf8')).join('');
  const packages = [...text.matchAll(/(?:from |import\()['"](?!node:)([@\w-]+)/g)].map(([, name]) => name);
  expect([...new Set(packages)].sort()).toEqual(['zod']);

  const compilerOptions = { strict: true, module: 'nodenext', noEmit: true, skipLibCheck: true, types: ['node'] };
  const typeRoots = [join(root, 'node_modules/@types')];
  const { cwd, node } = project({
    'tsconfig.json': JSON.stringify({
      compilerOptions: { ...compilerOptions, typeRoots, allowImportingTsExtensions: true },
    }),
    ...Object.fromEntries(snippets),
    'surroundings.ts': surroundings,
    'right.ts': right,
    'wrong.ts': opening + wrong.join('\n'),
  });
  const { run, output } = await workspaceWith('duckdb', { 'layouts/cards.yaml': cards });
  for (const contract of ['cards', 'nacha']) await run('types', { contract, out: join(cwd, `${contract}.ts`) });
  await run('types', { contract: join(root, 'template/layouts/payments.yaml'), out: join(cwd, 'payments.ts') });
  expect(snippets.length).toBeGreaterThan(4);
  for (const [i, { contract, file }] of samples.entries()) {
    await run('types', { contract });
    const records = JSON.stringify(await loadLayout(contract).read(file).toArray());
    writeFileSync(join(cwd, `sample${i}.ts`), `${output()}export const read: AnyRecord[] = ${records};`);
  }

  const { stdout } = node(join(root, 'node_modules/typescript/bin/tsc'), '--pretty', 'false');
  const places = [...stdout.matchAll(/^(\S+?)\((\d+),\d+\): error/gm)].map(([, file, line]) => `${file}:${line}`);
  const first = opening.split('\n').length;
  expect([...new Set(places)], stdout).toEqual(wrong.map((_, i) => `wrong.ts:${first + i}`));
});

const hooks = `import { appendFileSync } from 'node:fs';
export function load(url, context, next) {
  appendFileSync('loaded.txt', url + '\\n');
  return next(url, context);
}`;
const spy = `import { appendFileSync } from 'node:fs';
import { createRequire, register } from 'node:module';
register('./hooks.js', import.meta.url);
process.on('exit', () => appendFileSync('loaded.txt', Object.keys(createRequire(import.meta.url).cache).join('\\n')));`;
const codec = `import { loadLayout } from 'waybill';
const nacha = loadLayout('nacha');
const { records } = await nacha.write(nacha.read('node_modules/waybill/formats/samples/nacha.ach'), 'copy.ach');
console.log(Object.keys(records).length > 0);`;
const engine = `import { openWorkspace } from 'waybill';
const workspace = await openWorkspace('.');
console.log((await workspace.sql({ query: 'select 1 as one' }))[0].one === 1);
await workspace.close();`;

test('the codec alone loads no database or transport', () => {
  const { cwd, node } = project({
    'hooks.js': hooks,
    'spy.js': spy,
    'codec.js': codec,
    'engine.js': engine,
    'waybill.yaml': '',
  });
  /** The packages that it loaded, and the folders of src/ whose code is in the files that it loaded. */
  function loadedBy(program) {
    writeFileSync(join(cwd, 'loaded.txt'), '');
    expect(node('--import', './spy.js', program)).toMatchObject({ stdout: 'true\n', stderr: '' });
    const modules = readFileSync(join(cwd, 'loaded.txt'), 'utf8').split('\n');
    const own = modules.filter((url) => /^file:.*\/dist\//.test(url) && !url.includes('node_modules'));
    const code = own.map((url) => readFileSync(new URL(url), 'utf8')).join('\n');
    const folders = [...code.matchAll(/^\/\/ src\/(\w+)\//gm)].map(([, folder]) => folder);
    return new Set([...folders, ...modules.flatMap((url) => /node_modules\/([^/]+)/.exec(url)?.[1] ?? [])]);
  }
  expect([...loadedBy('engine.js')]).toEqual(expect.arrayContaining(['store', 'engine', '@duckdb']));
  const light = [
    'finding',
    'expression',
    'contract',
    'codec',
    'workspace',
    'reading',
    'convert',
    'operations',
    'library',
    // Only the naming of temporary folders.
    'archive',
  ];
  expect([...loadedBy('codec.js')].sort()).toEqual(light.sort());
});

test('the package can be required, each of its parts loads, and its workers start', () => {
  const program = `const { compileLayout, Rejected } = require('waybill');
    const { readdirSync, writeFileSync } = require('node:fs');
    let workers = 0;
    process.on('worker', () => workers++);
    writeFileSync('large.txt', ('7'.padEnd(99) + '\\n').repeat(260_000) + 'x');
    const layout = compileLayout({ format: 'fixed', records: { row: [{ name: 'n', type: 'integer', width: 1 }, { width: 98 }] } });
    layout.read('large.txt').forEach(() => {}).catch(async (error) => {
      for (const name of readdirSync('node_modules/waybill/dist/library')) await import('./node_modules/waybill/dist/library/' + name);
      console.log(error instanceof Rejected, error.verdict.findings[0].line, workers > 0);
    });`;
  expect(project({ 'program.cjs': program }).node('program.cjs')).toMatchObject({
    stdout: `true 260001 ${availableParallelism() > 1}\n`,
    stderr: '',
  });
});
