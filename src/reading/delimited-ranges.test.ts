// Workers run the built code: `npm test` builds it first.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { layoutOf, rowsOf } from '../../test/support/codec.ts';
import { Reader } from './reader.ts';

const folder = mkdtempSync(join(tmpdir(), 'waybill-ranges-'));
const shared = new Reader({ workers: 2, shareFrom: 0 });
afterAll(async () => {
  await shared.close();
  rmSync(folder, { recursive: true });
});

// The lines inside these cells look like records, so a range that starts in one reads on with no fault.
const NOTES = ['plain', '"one\nx,2\ny"', '"""\n""a"",3\n"', 'é', `"${'z,4\n'.repeat(60)}"`, '"\n\n"'];
const lines = Array.from({ length: 150 }, (_, i) => `${NOTES[i % NOTES.length]},${i % 37 === 5 ? 'bad' : i}\n`);
const whole = `Title\nnote,count\n${lines.join('')}`;

test.each([
  ['LF', whole, 'utf-8', 4],
  ['CRLF, with no last line end', whole.replaceAll('\n', '\r\n').trimEnd(), 'utf-8', 4],
  ['CR', whole.replaceAll('\n', '\r'), 'utf-8', 4],
  ['UTF-16', `\uFEFF${whole}`, 'utf-16le', 4],
  ['a last quote that is never closed', `${whole}"${'open,1\n'.repeat(40)}`, 'utf-8', 5],
])('workers give the sequential result for cells with line breaks: %s', async (_, content, encoding, faults) => {
  const layout = layoutOf(
    `{ format: delimited, encoding: ${encoding}, records: { row: [{ name: note }, { name: count, type: integer }] } }`,
  );
  const source = { name: 'notes.csv', path: join(folder, 'notes.csv') };
  writeFileSync(source.path, content, encoding);
  const sequential = await rowsOf(layout, new Reader({ workers: 0 }).read(layout, source, { values: true }));
  expect(sequential.rows).toHaveLength(150);
  expect(sequential.findings).toHaveLength(faults);
  for (const batchBytes of [17, 64, 1000]) {
    expect(await rowsOf(layout, shared.read(layout, source, { values: true, batchBytes }))).toEqual(sequential);
  }
});
