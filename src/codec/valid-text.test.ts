import { describe, expect, test } from 'vitest';
import { brief, read } from '../../test/support/codec.ts';

const notes = (more = '') => `format: delimited
header: false
records:
  row: [{ name: id, type: integer }, { name: note, ${more} }]`;

describe.each([true, false])('with values kept: %s', (values) => {
  test.each([
    ['a byte that is not UTF-8', [0xc3, 0x28], 'wrong-encoding'],
    ['half a character at the end of the file', [0xe6, 0x9d], 'wrong-encoding'],
    ['a NUL', [0xc3, 0xa9, 0], 'bad-text'],
  ])('%s is refused after sound foreign text', async (_, bytes, code) => {
    const content = Buffer.concat([Buffer.from('1,東京\n2,"é ""a"""\n3,x'), Buffer.from(bytes)]);
    for (const batchBytes of [1, 1 << 20])
      expect(brief((await read(notes(), content, { values, batchBytes })).findings)).toEqual([`3:3 ${code} note`]);
  });

  test('a size counts characters, and a doubled quote as one', async () => {
    const { findings } = await read(notes('size: 3'), '1,東京都\n2,"a""b"\n3,東京都内\n4,"a""bc"\n', { values });
    expect(findings.map(({ line, code }) => `${line} ${code}`)).toEqual(['3 overflow', '4 overflow']);
  });
});
