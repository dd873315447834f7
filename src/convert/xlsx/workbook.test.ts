import { crc32 } from 'node:zlib';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { Sheet, xmlText } from './sheet.ts';
import { Workbook } from './workbook.ts';

test('a sheet that is compressed in many pieces unpacks whole, with its size and checksum', async () => {
  const pieces = [];
  const book = new Workbook(['row'], async (bytes) => void pieces.push(Buffer.from(bytes)));
  book.nextSheet(new Sheet('row', [{ label: 'note', type: 'text' }], { advice: '', placeOf: () => '' }));
  const notes = Array.from({ length: 3000 }, (_, at) => `é語 ${at}`);
  for (const some of [notes.slice(0, 1), [], notes.slice(1)]) await book.add(some.map((note) => [note]));
  await book.finish();

  const zip = Buffer.concat(pieces);
  const name = 'xl/worksheets/sheet1.xml';
  const sheet = unzipSync(zip)[name];
  expect(strFromU8(sheet).match(/é語 \d+|<\/worksheet>$/g)).toEqual([...notes, '</worksheet>']);
  const entry = zip.lastIndexOf(name) - 46;
  expect([zip.readUInt32LE(entry + 16), zip.readUInt32LE(entry + 24)]).toEqual([crc32(sheet), sheet.length]);
});

test('a character is spelt alike in plain text and in text that needs escapes', () => {
  const texts = ['_x0041_', ...Array.from({ length: 256 }, (_, code) => String.fromCharCode(code))];
  expect(texts.map((text) => `${xmlText(text)}é`)).toEqual(texts.map((text) => xmlText(`${text}é`)));
});
