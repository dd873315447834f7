// A subject's files at one size, made on first use and then kept.
import { closeSync, openSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { seeded } from '../../examples/generating.mjs';
import { kept, versionOf } from '../kept.mjs';
import { root, run, waybill } from '../processes.mjs';
import { decimal } from '../totals.mjs';

const PIECES_AT_ONCE = 500;
const version = versionOf(readdirSync(join(root, 'bench/subjects')).map((name) => `bench/subjects/${name}`));

/** Gives the sum of the amounts that were drawn, in smallest units. */
function writePieces(path, pieces, count) {
  const file = openSync(path, 'w');
  const random = seeded(1);
  let sum = 0;
  function amount(low, high) {
    const drawn = random(low, high);
    sum += drawn;
    return drawn;
  }
  const waiting = [];
  const flush = () => writeFileSync(file, Buffer.concat(waiting.splice(0)));
  for (const piece of pieces(count, { random, amount })) {
    if (waiting.push(Buffer.from(piece)) === PIECES_AT_ONCE) flush();
  }
  flush();
  closeSync(file);
  return sum;
}

function countOf({ counts, step }, size, scale) {
  if (size === 'small') return counts.small;
  return Math.ceil((counts.usual * scale) / step) * step * (size === 'large' ? 10 : 1);
}

/** The file and its layout, with the count and the sum that any right reading gives. A bad file's count is of its errors. */
export function fileOf(subject, size, scale) {
  const count = countOf(subject, size, scale);
  const paths = (folder) => [`${subject.name}.${subject.extension}`, 'layout.yaml'].map((name) => join(folder, name));
  const { folder, expected } = kept(`subject-${subject.name}-${count}`, version, (out) => {
    const [path, layout] = paths(out);
    writeFileSync(layout, stringify(subject.layout));
    const sum = writePieces(path, subject.pieces, count);
    return subject.bad ? { count } : { count, sum: subject.scale === 0 ? String(sum) : decimal(sum, subject.scale) };
  });
  const [path, layout] = paths(folder);
  return { path, layout, expected };
}

/** The same records as JSONL. */
export function rowsOf(subject, size, scale) {
  const { path, layout, expected } = fileOf(subject, size, scale);
  const { folder } = kept(`subject-${subject.name}-${expected.count}-rows`, version, (out) => {
    const rows = join(out, 'rows.jsonl');
    if (subject.rowPieces) writePieces(rows, subject.rowPieces, expected.count);
    else run(waybill('convert', layout, path, '--to', 'jsonl', '--out', rows));
    return expected;
  });
  return { path: join(folder, 'rows.jsonl'), layout, expected };
}
