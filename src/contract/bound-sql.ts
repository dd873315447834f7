// A contract's own SQL, in which `:NAME` stands for a parameter.
import { suggestion } from '../finding/nearest.ts';
import type { Document, Path } from './document.ts';

/** Comments, quoted text and names, and function bodies: the places where a word is not a keyword. */
export const NOT_CODE = /--.*|\/\*[\s\S]*?\*\/|'[^']*'|"[^"]*"|(\$\w*\$)[\s\S]*?\1/g;

/** SQL at the even places, and a parameter's name at each odd one. */
export type BoundSql = readonly string[];

export function compileSql(document: Document, path: Path, text: string, parameters: readonly string[]): BoundSql {
  const code = text.replace(NOT_CODE, (found) => (/^[-/]/.test(found) ? ' ' : '?').repeat(found.length));
  const end = code.replace(/[\s;]+$/, '').length;
  if (end === 0) document.report(path, 'there is no SQL here');
  if (code.slice(0, end).includes(';')) document.report(path, 'only one statement can stand here', code.indexOf(';'));
  if (/\$\d/.test(code)) document.report(path, 'write a parameter as :NAME', code.search(/\$\d/));
  const pieces: string[] = [];
  let done = 0;
  for (const { 0: whole, 1: name = '', index } of code.matchAll(/(?<![:\w]):([A-Za-z_]\w*)/g)) {
    if (!parameters.includes(name))
      document.report(path, `there is no parameter \`${name}\`${suggestion(name, parameters)}`, index);
    pieces.push(text.slice(done, index), name);
    done = index + whole.length;
  }
  return [...pieces, text.slice(done, end)];
}
