import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ebcdicPages, ebcdicTable } from './ebcdic.ts';

const EVERY_BYTE = Buffer.from([...Array(256).keys()]);

test.each(ebcdicPages)('%s gives every byte the character that iconv gives it', (page) => {
  const words = ['-f', page.replace('cp', 'IBM'), '-t', 'UTF-8'];
  expect(ebcdicTable(page)).toBe(execFileSync('iconv', words, { input: EVERY_BYTE, encoding: 'utf8' }));
});
