// Random fixed-width layouts against a plain reading: a record with no finding must have the plain reading's values.

import { everyFinding, read } from '../../support/codec.ts';
import { diceFrom } from '../../support/dice.ts';
import { plainRecord, randomFile } from '../../support/plain-records.ts';
import { agree } from '../agree.ts';
import { sizesOf, type Target } from '../case.ts';
import { mutate } from '../mutate.ts';

/** Compiling a layout takes as long as many readings, so cases share this many for each target. */
const LAYOUTS = 400;

function lengthOf({ fields, encoding }, bytes) {
  const full = encoding.decode(bytes.subarray(1, 2)) === 'F';
  return fields.reduce((sum, { presence, width }) => sum + (full || presence !== 'when' ? width : 0), 2);
}

function plainRecords(file, bytes) {
  if (file.lineEnd.length > 0)
    return bytes
      .toString('latin1')
      .split(/\r?\n/)
      .map((line) => Buffer.from(line, 'latin1'));
  const records = [];
  for (let rest = bytes; rest.length > 0; rest = rest.subarray(records.at(-1).length))
    records.push(rest.subarray(0, lengthOf(file, rest)));
  return records;
}

/** The reader also takes a BOM, a final Ctrl-Z, and line ends other than the layout's. The plain reading does not. */
function isPlain({ lineEnd, layout }, bytes) {
  const text = bytes.toString('latin1');
  if (text.startsWith('\xef\xbb\xbf') || text.trimEnd().endsWith('\x1a')) return false;
  if (lineEnd.length > 0) return !/\r(?!\n)/.test(text) && /\n\s*\S/.test(text);
  const hasRaw = layout.records[0].fields.some(({ spelling }) => spelling.usage !== 'text');
  return hasRaw || !(layout.encoding === 'cp037' ? /[\x0d\x15\x25]/ : /[\r\n]/).test(text);
}

async function check(file, bytes, sizes) {
  const { rows, report } = await read(file.layout, bytes, sizes);
  if (report.broken || !isPlain(file, bytes)) return report.errors === 0;
  const faulty = new Set((await everyFinding(file.layout, bytes)).map(({ line }) => line));
  const byLine = new Map(rows.map(({ _line, _record, ...row }) => [_line, row]));
  const blank = file.encoding.encode(' ')[0];
  for (const [at, record] of plainRecords(file, bytes).entries()) {
    if (faulty.has(at + 1) || record.every((byte) => [blank, 0, 9, 10, 13, 26].includes(byte))) continue;
    const whole = Buffer.concat([record, Buffer.alloc(Math.max(lengthOf(file, record) - record.length, 0), blank)]);
    const plain = plainRecord(file.fields, whole, file.encoding);
    // The plain reading knows two kinds, and the layout takes any text there.
    agree('a wrong row', byLine.has(at + 1) && { ...byLine.get(at + 1), kind: plain.row.kind }, plain.row);
    agree('a fault was missed', plain.faulty, []);
  }
  return report.errors === 0;
}

function target(encodings): Target {
  const files = new Map();
  return (dice) => {
    const seed = dice.below(LAYOUTS);
    if (!files.has(seed)) files.set(seed, randomFile(diceFrom(seed), 1 + (seed % 8), encodings));
    const [file, sizes] = [files.get(seed), sizesOf(dice)];
    const sound = file.records.filter((_, at) => file.expected[at].faulty.length === 0);
    const records = dice.many(dice.between(2, 6), () => [dice.pick(sound) ?? file.records[0], file.lineEnd]);
    return {
      about: JSON.stringify({
        encoding: file.layout.encoding,
        lineEnd: String(file.lineEnd),
        ...sizes,
        fields: file.items,
      }),
      bytes: mutate(dice, Buffer.concat(records.flat())),
      check: (bytes) => check(file, bytes, sizes),
    };
  };
}

export const fixed = target(['ascii', 'utf-8', 'windows-1252']);
export const ebcdic = target(['cp037']);
