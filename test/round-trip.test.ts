// Every shipped layout, through the writer and back through the reader.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { valueText } from '../src/expression/value.ts';
import { read } from './support/codec.ts';
import { comparable, samplesOf, shipped, withoutLines } from './support/shipped.ts';
import { shell } from './support/waybill.ts';
import { write } from './support/writing.ts';

function values({ type, spelling, codes }) {
  if (codes) return fc.constantFrom(...codes.map((code) => valueText(code, type)));
  if (type.kind === 'flag') return fc.constantFrom('true', 'false');
  if (type.kind === 'date') return fc.integer({ min: 11_000, max: 25_000 }).map((day) => valueText(day, type));
  if (type.kind === 'time' || type.kind === 'timestamp')
    return fc.integer({ min: 0, max: 1439 }).map((minute) => valueText(minute * 60e6, type));
  if (type.kind !== 'text') {
    const most = 10n ** BigInt(type.precision) - 1n;
    return fc.bigInt(spelling.sign === 'none' ? 0n : -most / 10n, most).map((units) => valueText(units, type));
  }
  return undefined;
}

/** New values for the fields that no rule reads, which leaves a valid file valid. */
function variation(layout, row) {
  const record = layout.records.find(({ name }) => name === row._record);
  const { format, quote, terminator } = layout.framing;
  const marks =
    format === 'delimited' && (quote === null || terminator) ? '' : `,;"'<>&=${format === 'fixed' ? '' : '\n'}`;
  const foreign = layout.encoding === 'utf-8' && format !== 'fixed' ? 'é€😀' : '';
  const text = ({ type, location }) =>
    fc
      .string({
        unit: fc.constantFrom(...`abcXYZ019 -${marks}${foreign}`),
        maxLength: Math.min(type.size ?? 30, Number(location.width) || 30),
      })
      .map((given) => given.trim() || 'a');
  const sharesPlace = (field) =>
    record.fields.some(
      ({ name, location }) =>
        name !== field.name &&
        (location.redefines === field.name ||
          field.location.redefines === name ||
          (location.paths.length > 0 && JSON.stringify(location.paths) === JSON.stringify(field.location.paths))),
    );
  const free = record.fields.filter(
    (field) =>
      field.cell >= record.ruleCells &&
      row[field.name] != null &&
      !field.constants &&
      !field.pattern &&
      !field.means.length &&
      field.location.join === undefined &&
      !sharesPlace(field) &&
      (field.type.kind !== 'text' || field.spelling.pad === ' '),
  );
  return fc
    .record(Object.fromEntries(free.map((field) => [field.name, values(field) ?? text(field)])))
    .map((changes) => ({ ...row, ...changes }));
}

const size = fc.oneof(fc.integer({ min: 1, max: 300 }), fc.constant(1 << 20));

describe.each(shipped)('%s', async (path) => {
  const { layout, samples } = await samplesOf(path);

  test('rows that are written read back the same, at any size of piece and batch', async () => {
    expect(samples).not.toEqual([]);
    for (const { name, rows } of samples) {
      const varied = fc.tuple(...withoutLines(rows).map((row) => variation(layout, row)));
      const property = fc.asyncProperty(varied, size, size, async (given, piece, batchBytes) => {
        const written = await write(layout, given, { name, piece, batchBytes });
        expect(written.findings).toEqual([]);
        const back = await read(layout, written.bytes, { name, piece, batchBytes, parents: true });
        expect([back.findings, comparable(layout, back.rows)]).toEqual([[], comparable(layout, given)]);
      });
      await fc.assert(property, { seed: 20_270_102, numRuns: 12 });
    }
  });

  const convertThenWrite = (file) => `waybill convert ${path} ${file} --to jsonl | waybill write ${path} /dev/stdin`;

  if (layout.framing.format === 'fixed') {
    test('convert then write gives back the bytes', () => {
      // A record in one of its other forms is rightly written in its own.
      const clean = samples.filter(({ name }) => name !== 'pf20040804001.pay');
      for (const { file } of clean)
        expect(shell(`${convertThenWrite(file)} | cmp - ${file}`)).toMatchObject({ status: 0, stderr: '' });
      expect(clean).not.toEqual([]);
    });
  }

  if (layout.framing.format === 'xml') {
    test('what is written passes xmllint', async () => {
      const [{ name, rows }] = samples;
      const [given] = fc.sample(fc.tuple(...withoutLines(rows).map((row) => variation(layout, row))), {
        seed: 1,
        numRuns: 1,
      });
      const { bytes } = await write(layout, given, { name });
      expect(spawnSync('xmllint', ['--noout', '-'], { input: bytes, encoding: 'utf8' })).toMatchObject({
        status: 0,
        stderr: '',
      });
    });
  }
});
