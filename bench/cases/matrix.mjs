// Every subject, operation, size and interface, as cases with names such as nacha/load/postgres/http/large.
import { statSync } from 'node:fs';
import { cover } from '../matrix/cover.mjs';
import { fileOf, rowsOf } from '../matrix/files.mjs';
import { interfaces } from '../matrix/interfaces.mjs';
import { operations } from '../matrix/operations.mjs';
import { errorCount } from '../matrix/outputs.mjs';
import { peers } from '../matrix/peers.mjs';
import { placeOf } from '../matrix/places.mjs';
import { subjects } from '../subjects/subjects.mjs';

const SIZES = ['small', 'usual', 'large'];
const STORES = ['duckdb', 'postgres'].map((store) => ({ variant: store, store }));
const VARIANTS = {
  check: [{}],
  convert: ['jsonl', 'csv', 'parquet', 'xlsx'].map((to) => ({ variant: `to-${to}`, to })),
  write: [{}],
  load: STORES,
  send: STORES,
};

function exists({ subject, operation, to, size }) {
  // A workbook is written only by `convert`, and a sheet has no room for every large file.
  if (subject.extension === 'xlsx' && ['write', 'send'].includes(operation)) return false;
  if (to === 'xlsx' && size === 'large') return false;
  // A table cannot hold a date that does not exist.
  return !(subject.bad && operation === 'send');
}

const partsOf = ({ subject, operation, variant, through, size }) =>
  [subject.name, operation, variant, through, size].filter(Boolean);

// In this order, a cell comes after those that are its baselines.
const cells = subjects
  .flatMap((subject) => SIZES.map((size) => ({ subject, size })))
  .flatMap((cell) => Object.keys(operations).map((operation) => ({ ...cell, operation })))
  .flatMap((cell) => VARIANTS[cell.operation].map((variant) => ({ ...cell, ...variant })))
  .flatMap((cell) => Object.keys(interfaces).map((through) => ({ ...cell, through })))
  .filter(exists)
  .map((cell) => ({ ...cell, parts: partsOf(cell), job: `${cell.subject.name}/${cell.operation}` }));

function inputOf({ subject, operation, size }, scale) {
  const { path, expected } = (operation === 'write' ? rowsOf : fileOf)(subject, size, scale);
  return { path, expected, files: [path], bytes: statSync(path).size };
}

/** Waybill itself in another cell. */
function baseline(name, cell, changes, times = 1) {
  return { name, times, baseline: cases.get(partsOf({ ...cell, ...changes }).join('/')) };
}

function peersOf(cell, ...setting) {
  const { subject, operation, through, size } = cell;
  if (through !== 'cli') return [baseline('the CLI', cell, { through: 'cli' })];
  const tool = subject.bad ? undefined : peers[operation](cell, ...setting);
  const growth = size === 'large' ? [baseline('ten usual files', cell, { size: 'usual' }, 10)] : [];
  if (tool) return [tool, ...growth];
  const twin = subjects.find(({ name }) => name === subject.twin);
  if (twin) return [baseline(subject.bad ? 'a sound file' : 'plain text', cell, { subject: twin }), ...growth];
  return [baseline('check alone', cell, { operation: 'check', variant: undefined }), ...growth];
}

async function sides(cell, given, scratch) {
  const place = await placeOf(cell);
  const { request, ...side } = operations[cell.operation](cell, given, place, scratch);
  const refused = cell.subject.bad;
  const call = interfaces[cell.through](place, { command: cell.operation, refused, ...request });
  const waybill = { ...side, ...call, ...(refused && { statuses: [0, 1], totals: errorCount }) };
  return { waybill, peers: peersOf(cell, given, place, scratch) };
}

const covering = cover(cells);
const cases = new Map(
  cells.map((cell) => {
    const name = cell.parts.join('/');
    const input = (scale) => inputOf(cell, scale);
    return [name, { name, cell, covers: covering.has(cell), input, sides: (...setting) => sides(cell, ...setting) }];
  }),
);

export default [...cases.values()];
