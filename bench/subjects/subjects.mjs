// The layouts that the matrix runs on.
//   record, amount, scale  what is counted, the field that is summed, and its decimals in the generated file
//   counts                 how many such records a ten-line file and a usual one have
//   pieces, rowPieces      the file and, where Waybill cannot make them from it, its rows as JSONL
//   twin                   the subject that has the same rows in a plainer form
import * as formats from './flat.mjs';
import { aba, nacha } from './payments.mjs';
import { passages, shipments, spoilt, wide } from './records.mjs';
import { bai2, camt053, nem12, READINGS_IN_A_DAY } from './statements.mjs';

const MAIN = { amount: 'amount', scale: 2, step: 1 };

function flat(name, columns, format, usual, more) {
  function* rows(count, scene) {
    for (let number = 1; number <= count; number++) {
      scene.number = number;
      yield columns.map(({ draw }) => draw(scene));
    }
  }
  return {
    ...MAIN,
    name,
    record: 'item',
    counts: { small: 10, usual },
    extension: format.extension,
    layout: format.layout(columns.map(({ draw: _, ...field }) => field)),
    pieces: (count, scene) => format.pieces(columns, rows(count, scene)),
    rowPieces: (count, scene) => formats.jsonLines(columns, rows(count, scene)),
    ...more,
  };
}

function builtIn(name, extension, pieces, record, counts, more) {
  return { ...MAIN, name, extension, pieces, record, counts, layout: { extends: name }, ...more };
}

export const subjects = [
  flat('fixed', shipments, formats.fixed, 30_000),
  flat('csv', shipments, formats.csv, 30_000),
  flat('xml', shipments, formats.xml, 10_000),
  flat('xlsx', shipments, formats.xlsx, 15_000),
  flat('mainframe', shipments, formats.mainframe, 30_000, { twin: 'fixed' }),
  builtIn('nacha', 'ach', nacha, 'entry', { small: 5, usual: 30_000 }),
  builtIn('aba', 'aba', aba, 'detail', { small: 8, usual: 25_000 }),
  builtIn('bai2', 'bai', bai2, 'detail', { small: 4, usual: 40_000 }, { amount: 'amount_minor', scale: 0 }),
  builtIn(
    'nem12',
    'csv',
    nem12,
    'interval',
    { small: 7 * READINGS_IN_A_DAY, usual: 1500 * READINGS_IN_A_DAY },
    { amount: 'value', scale: 3, step: READINGS_IN_A_DAY },
  ),
  builtIn('camt053', 'xml', camt053, 'entry', { small: 1, usual: 4000 }),
  flat('wide-fixed', wide, formats.fixed, 2000),
  flat('wide-csv', wide, formats.csv, 2000),
  flat('text-fixed', passages, formats.characters, 2000),
  flat('text-csv', passages, formats.csv, 2500),
  flat('bad-fixed', spoilt, formats.fixed, 30_000, { twin: 'fixed', bad: true }),
  flat('bad-csv', spoilt, formats.csv, 30_000, { twin: 'csv', bad: true }),
  flat('bad-xml', spoilt, formats.xml, 10_000, { twin: 'xml', bad: true }),
];
