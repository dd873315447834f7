import { expect, test } from 'vitest';
import { forSeeds } from '../../test/support/dice.ts';
import { textOf } from './cell-text.ts';

test('any span gives its own text, whatever was asked for before', () =>
  forSeeds(20, (dice) => {
    const alphabet = dice.pick(['a\0', 'aaaaaaab', 'aaaaé語', 'abcdefghij']);
    const sources = dice.many(2, () => Buffer.from(`..${dice.text(alphabet, 300)}`).subarray(dice.below(3)));
    const wrong = dice.many(10_000, () => {
      const source = dice.pick(sources);
      const start = dice.below(source.length + 1);
      const end = Math.min(start + dice.below(19), source.length);
      return textOf(source, start, end) === source.toString('utf8', start, end) ? [] : [[start, end]];
    });
    expect(wrong.flat()).toEqual([]);
  }));

test('texts that differ only in their last bytes are told apart', () => {
  for (const length of [4, 8, 12, 16]) {
    const texts = Array.from({ length: 9000 }, (_, n) => String(n).padStart(length, '0'));
    expect(texts.filter((text) => textOf(Buffer.from(text.padEnd(16)), 0, length) !== text)).toEqual([]);
  }
});

test.each(['', '__proto__', '12', 'é'])('%j stays the same however often it is met', (text) => {
  const source = Buffer.from(text.padEnd(20));
  expect(new Set(Array.from({ length: 2000 }, () => textOf(source, 0, Buffer.byteLength(text))))).toEqual(
    new Set([text]),
  );
});
