import { expect, it } from 'vitest';
import { read } from '../support/codec.ts';
import { builtIn, faults, ofType } from './samples.ts';

const { layout, text, sample } = builtIn('nem12');

it('gives each interval its times, its channel and its quality', async () => {
  const intervals = ofType(await sample(), 'interval');
  expect([0, 47, 67, 68].map((nth) => intervals[nth])).toMatchObject([
    { nmi: 'EXMP000001', unit: 'kWh', starts: '2027-03-01T00:00:00', value: '1.0000000', quality: 'A' },
    { number: '48', starts: '2027-03-01T23:30:00', ends: '2027-03-02T00:00:00', value: '6.8750000' },
    { number: '20', quality_method: 'A', reason_code: null },
    { number: '21', starts: '2027-03-02T10:00:00', quality_method: 'S14', quality: 'S', reason_code: '1' },
  ]);
});

it('keeps each day with its events in a file of many batches', async () => {
  const [header, ...lines] = text.split('\r\n');
  const channel = `${lines.slice(0, -2).join('\n')}\n`;
  const reading = await read(layout, `${header}\n${channel.repeat(2000)}900\n`);
  expect(reading.findings).toEqual([]);
  expect(ofType(reading, 'interval').filter(({ quality }) => quality === 'S')).toHaveLength(28 * 2000);
});

it('reads a unit in any case', async () => {
  expect(ofType(await sample([',kWh,', ',KWH,']), 'channel')[0].unit).toBe('kWh');
});

it.each([
  ['days of the wrong interval length', [',kWh,30,', ',kWh,15,'], ['error 3 cell-count', 'error 4 cell-count']],
  ['a gap between events', ['400,21,', '400,22,'], ['error 6 mismatch first']],
  ['events that overlap', ['400,21,', '400,20,'], ['error 6 mismatch first']],
  ['events that stop early', ['21,48,', '21,47,'], ['error 4 check']],
  ['a variable day with no events', [/^400.*\r\n/gm, ''], ['error 4 check quality_method']],
  ['a substitute with no reason', ['S14,1,', 'S14,,'], ['warning 6 check reason_code']],
  ['a missing header', [/^100.*\r\n/, ''], ['error 1 missing-record']],
  ['a short NMI', ['EXMP000001', 'EXMP1'], ['warning 2 pattern nmi']],
])('reports %s', async (_, edit, expected) => {
  expect(faults(await sample(edit))).toEqual(expected);
});
