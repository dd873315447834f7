// Puts the saved results into docs/benchmarks.md, between its pairs of marks, and draws its chart.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groups } from '../choice.mjs';
import { root } from '../processes.mjs';
import { chart } from './chart.mjs';
import { savedResults } from './results.mjs';
import { matrixTables, othersTable, targetsTable } from './tables.mjs';

const PAGE = 'docs/benchmarks.md';

function filled(page, [name, text]) {
  const marks = new RegExp(`(<!-- ${name}: [^>]*-->\n)[^]*?(<!-- end -->)`);
  if (!marks.test(page)) throw new Error(`${PAGE} has lost its marks for ${name}`);
  return page.replace(marks, (_, opening, closing) => `${opening}\n${text}\n\n${closing}`);
}

/** Each generated file's path, with the text that it should have. */
export function benchmarkPages() {
  const results = savedResults();
  const machines = [...new Set(Object.values(results).map(({ machine }) => machine))];
  const parts = {
    targets: `Measured on ${machines.join('; and on ')}.\n\n${targetsTable(groups.targets, results)}`,
    matrix: matrixTables(groups.matrix, results),
    others: othersTable(groups.others, results),
  };
  return {
    [PAGE]: Object.entries(parts).reduce(filled, readFileSync(join(root, PAGE), 'utf8')),
    'docs/benchmarks.svg': chart(groups.targets, results),
  };
}

export function writePages() {
  for (const [path, text] of Object.entries(benchmarkPages())) writeFileSync(join(root, path), text);
}
