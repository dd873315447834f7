import { expect, test } from 'vitest';
import { compileExpression } from './compile.ts';
import { evaluate } from './javascript.ts';
import { outgrowsSql } from './sql.ts';

const compiled = (text) => compileExpression(text, {});

test('nested lists make code that grows only with their depth', () => {
  const nested = (innermost) => compiled(`${'true in ('.repeat(40)}${innermost}${')'.repeat(40)}`);
  expect(['true', 'false', 'null'].map((innermost) => evaluate(nested(innermost)))).toEqual([true, false, null]);
});

test('SQL that would multiply is noticed without being made', () => {
  expect(outgrowsSql(compiled(`date '2027-03-01'${' + 1'.repeat(40)}`))).toBe(true);
  expect(outgrowsSql(compiled(`date '2027-03-01'${' + 1'.repeat(4)}`))).toBe(false);
  expect(outgrowsSql(compiled(`1${' + 1'.repeat(500)}`))).toBe(false);
});
