// A block of YAML is a whole contract, or some keys of one. It must compile, alone or as a change to a shipped contract.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { casesSchema } from '../../src/authoring/cases/schema.ts';
import { compileAction } from '../../src/contract/action.ts';
import { Document } from '../../src/contract/document.ts';
import { compileInterface } from '../../src/contract/interface/compile.ts';
import { compileLayout } from '../../src/contract/layout/compile.ts';
import { compileReport } from '../../src/contract/report.ts';
import { workspaceSchema } from '../../src/contract/workspace.ts';
import { ContractFailure } from '../../src/finding/failure.ts';
import { Contracts, layoutFiles } from '../../src/workspace/contracts.ts';
import { blocksOf, pages, workspaces } from './pages.ts';

const documentOf = (data) => new Document('block.yaml', JSON.stringify(data, null, 1));
const layout = (data) => compileLayout(documentOf(data), 'block', layoutFiles());

/** Every shipped interface, with the layouts of its workspace. A second version of a layout is the first again. */
const hosts = workspaces.flatMap((folder) => {
  const contracts = new Contracts(folder);
  const paths = contracts.paths('layouts');
  const find = (name) => {
    const path = join(folder, 'layouts', `${name.replace(/-v2$/, '')}.yaml`);
    return paths.includes(path) ? contracts.compile(path) : undefined;
  };
  const shipped = contracts.paths('interfaces').map((path) => parse(readFileSync(path, 'utf8')));
  return [{}, ...shipped].map((keys) => ({ keys, compile: (data) => compileInterface(documentOf(data), find) }));
});

function readingsOfList(items) {
  return [
    () => layout({ format: 'fixed', records: { row: items } }),
    () => layout({ format: 'delimited', records: { row: items } }),
    ...hosts.map(({ keys, compile }) => () => {
      const kinds = keys.kinds?.slice(-1).map((kind) => ({ ...kind, load: items }));
      return compile(kinds ? { kinds } : { ...keys, load: items });
    }),
  ];
}

function readingsOfMap(data) {
  return [
    () => documentOf(data).parse(workspaceSchema),
    () => documentOf(data).parse(casesSchema),
    () => compileAction(documentOf(data), 'block'),
    () => compileReport(documentOf(data), 'block'),
    () => layout(data),
    () => layout({ extends: 'aba', ...data }),
    ...hosts.flatMap(({ keys, compile }) => [
      () => compile({ ...keys, ...data }),
      () => compile({ ...keys, ...data, send: { ...keys.send, ...data.send } }),
      () => compile({ ...keys, send: { ...keys.send, ...data } }),
    ]),
  ];
}

/** Empty if some reading compiles. Otherwise the mistakes of each, of which one is the block's. */
function mistakesIn(text) {
  const { data } = new Document('block.yaml', text);
  const mistakes = new Set();
  for (const compile of Array.isArray(data) ? readingsOfList(data) : readingsOfMap(data)) {
    try {
      compile();
      return [];
    } catch (error) {
      if (!(error instanceof ContractFailure)) throw error;
      mistakes.add(error.problems.map(({ message }) => message).join('; '));
    }
  }
  return [...mistakes];
}

test('every contract in the manual compiles', () => {
  const blocks = pages.flatMap((page) => blocksOf(page, 'yaml'));
  expect(blocks.length).toBeGreaterThan(30);
  for (const { place, body } of blocks) expect.soft(mistakesIn(body), place).toEqual([]);
});

test('a block with a wrong field does not', () => {
  expect(mistakesIn('business_date: file.dya').join()).toContain('unknown name `file.dya`');
});
