import { expect, test } from 'vitest';
import { isDue, nextBeat } from './pace.ts';

const rhythm = { local: 500, remote: 10_000 };
const idle = { failed: false, acted: false, remote: false, seeks: true, took: 5 };
const rest = (effort, last?) => nextBeat(last, { ...idle, ...effort }, rhythm, 0).due;

test('an idle job rests by what it looks at, and by how long looking takes', () => {
  expect([{}, { seeks: false }, { remote: true }, { took: 400 }, { took: 60_000 }].map((one) => rest(one))).toEqual([
    500, 2000, 10_000, 2000, 10_000,
  ]);
});

test('a job that found work looks again soon, however long it took', () => {
  expect(rest({ acted: true, remote: true, took: 60_000 })).toBe(500);
});

test('a failing job backs off to a minute, and no other job can hurry it', () => {
  expect([0, 1, 2, 2000].map((failures) => rest({ failed: true }, { due: 0, failures }))).toEqual([
    1000, 2000, 4000, 60_000,
  ]);
  expect([0, 1].map((failures) => isDue({ due: 10, failures }, true, 0))).toEqual([true, false]);
});
