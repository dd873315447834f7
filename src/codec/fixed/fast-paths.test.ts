import { expect, test } from 'vitest';
import { brief, read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';
import { dayOf } from '../../expression/calendar.ts';
import { countCharacters } from '../types/foreign-text.ts';
import { quickDay } from '../types/quick-day.ts';
import { afterCharacters } from './bytes.ts';

const LETTERS = ['a', ' ', 'é', '語', '𝄞', 'ｱ'];
const layout = (fields, more = '') => `format: fixed\n${more}\nrecords:\n  row: [${fields}]`;
const cells = ({ rows }) => rows.map(({ _record, _line, ...row }) => Object.values(row));

test('characters are counted and passed as a string has them, unless one is unsound', () =>
  forSeeds(300, (dice) => {
    const letters = dice.many(dice.between(1, 60), () => dice.pick(LETTERS.slice(0, dice.between(2, 6))));
    const bytes = Buffer.from(`#${letters.join('')}#`);
    const end = bytes.length - 1;
    expect(countCharacters(bytes, 1, end)).toBe(letters.length);
    const count = dice.between(0, letters.length);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    expect(afterCharacters(bytes, view, 1, count, end)).toBe(1 + Buffer.byteLength(letters.slice(0, count).join('')));

    const [before, after] = [letters.slice(0, count), letters.slice(count)].map((part) => Buffer.from(part.join('')));
    const spoilt = Buffer.concat([before, Buffer.from(dice.pick([[9], [0x80], [0xc3], [0xef, 0xbf, 0xbd]])), after]);
    expect(countCharacters(spoilt, 0, spoilt.length)).toBe(-1);
  }));

test('a month that has been met gives the same days, and no others', () => {
  for (const year of [0, 1899, 1900, 2000, 2023, 2024, 2155, 2156, 9999])
    for (const month of [1, 2, 12, 0, 13, 17, 18, 99])
      for (const day of [1, 0, 28, 29, 30, 31, 32, 99])
        expect(quickDay(year, month, day)).toBe(dayOf(year, month, day));
});

test('a spelling that means something else is never read as it stands', async () => {
  const fields = `{ name: n, picture: 9(3), optional: true, means: { '999': null } },
    { name: t, type: time, format: HHmm, means: { 2400: '23:59:00', '0000': '00:01:00' } },
    { name: s, width: 4, optional: true, means: { NA: null } }`;
  expect(cells(await read(layout(fields), '9981200NAB \n9992400NA  \n0010000 NA \n'))).toEqual([
    ['998', '12:00:00', 'NAB'],
    [null, '23:59:00', null],
    ['1', '00:01:00', null],
  ]);
});

test('codes and patterns hold for text that is not ASCII', async () => {
  const fields = `{ name: code, width: 2, codes: [É, AB] }, { name: mark, width: 2, pattern: 'Ñ\\d' }`;
  const result = await read(layout(fields, 'encoding: iso-8859-1'), Buffer.from('É Ñ1\nÈ ÑX\n', 'latin1'));
  expect([cells(result)[0], brief(result.findings)]).toEqual([
    ['É', 'Ñ1'],
    ['2:1 code code', '2:3 pattern mark'],
  ]);
});
