import { expect, test } from 'vitest';
import { read } from '../../../test/support/codec.ts';

const KINDS = [{ type: 'integer' }, { size: 3 }, { type: 'integer', optional: true }];
const names = Array.from({ length: 60 }, (_, i) => `c${i}`);
const layout = JSON.stringify({
  format: 'delimited',
  header: false,
  records: { row: { fields: names.map((name, i) => ({ name, ...KINDS[i % 3] })), rules: [{ check: 'c57 > c3' }] } },
});
const row = (changed = {}) => names.map((name, i) => changed[name] ?? String(i)).join(',');

test('each of the like fields of a wide record has its own value and its own findings', async () => {
  const content = [row({ c5: '' }), row({ c30: 'x', c31: 'long' }), row({ c57: '1' })].join('\n');
  const { rows } = await read(layout, content);
  expect(names.map((name) => rows[0][name])).toEqual(names.map((_, i) => (i === 5 ? null : String(i))));
  for (const values of [true, false]) {
    const { findings } = await read(layout, content, { values });
    expect(findings.map(({ line, code, field }) => [line, code, field])).toEqual([
      [2, 'bad-number', 'c30'],
      [2, 'overflow', 'c31'],
      [3, 'check', 'c57'],
    ]);
  }
});
