import { expect, test } from 'vitest';
import { layoutOf } from '../../test/support/codec.ts';
import { readBackAside } from './proof.ts';

test('a file larger than the shared memory is read back whole, from a buffer that is used again', async () => {
  const layout = layoutOf('format: fixed\nrecords:\n  row: [{ name: a, picture: 9(9) }, { name: b, width: 90 }]');
  async function* pieces() {
    const piece = Buffer.alloc(700_000, `${'123456789x'.padEnd(99)}\n`);
    for (let count = 0; count < 40; count++) {
      piece[100] = count === 2 || count === 39 ? 63 : 49;
      yield piece;
    }
  }
  const findings = await readBackAside(layout, 'file', pieces());
  expect(findings.map(({ line, code }) => `${line} ${code}`)).toEqual(['14002 bad-number', '273002 bad-number']);
});
