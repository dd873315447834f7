// A subject's files at one size, made on first use and then kept.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { seeded } from '../../examples/generating.mjs';
import { kept, sampleOf } from '../kept.mjs';
import { run, waybill } from '../processes.mjs';
import { decimal } from '../totals.mjs';

const PIECES_AT_ONCE = 500;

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

const pathsIn = (folder, { name, extension }) => [join(folder, `${name}.${extension}`), join(folder, 'layout.yaml')];

/** Gives the count and the sum that any right reading does. A bad file's count is of its errors. */
function writeSubject(subject, count, folder) {
  const [path, layout] = pathsIn(folder, subject);
  writeFileSync(layout, stringify(subject.layout));
  const sum = writePieces(path, subject.pieces, count);
  return subject.bad ? { count } : { count, sum: subject.scale === 0 ? String(sum) : decimal(sum, subject.scale) };
}

export function fileOf(subject, size, scale) {
  const count = countOf(subject, size, scale);
  const name = `subject-${subject.name}`;
  const sample = sampleOf(name, (out) => writeSubject(subject, 10 * subject.counts.small, out));
  const { folder, expected } = kept(`${name}-${count}`, sample, (out) => writeSubject(subject, count, out));
  const [path, layout] = pathsIn(folder, subject);
  return { path, layout, expected, sample };
}

/** The same records as JSONL. */
export function rowsOf(subject, size, scale) {
  const { path, layout, expected, sample } = fileOf(subject, size, scale);
  const { folder } = kept(`subject-${subject.name}-${expected.count}-rows`, sample, (out) => {
    const rows = join(out, 'rows.jsonl');
    if (subject.rowPieces) writePieces(rows, subject.rowPieces, expected.count);
    else run(waybill('convert', layout, path, '--to', 'jsonl', '--out', rows));
    return expected;
  });
  return { path: join(folder, 'rows.jsonl'), expected };
}
