// Works out an acknowledgement's terms, from what the ledger knows of a file and from its records.
import { readFileName } from '../../codec/file-name.ts';
import type { Term, Total } from '../../contract/acknowledgement/model.ts';
import type { Layout } from '../../contract/model.ts';
import { js, run } from '../../expression/code.ts';
import { add, type Exact } from '../../expression/exact.ts';
import { Emitter } from '../../expression/javascript.ts';
import { parseValue, typeOf, type Value } from '../../expression/value.ts';
import type { FileEntry } from '../../store/ledger/files.ts';

/** By key. What is missing is null. */
export type Values = Map<string, Value>;
type Program = (values: Values) => Value;

const programs = new WeakMap<Term, Program>();

function programOf(term: Term): Program {
  const emitter = new Emitter<string>((key) => js`(values.get(${key}) ?? null)`);
  const code = emitter.emit(term);
  const program = run<Program>(js`return (values) => { ${emitter.declarations()} return ${code}; };`);
  programs.set(term, program);
  return program;
}

export const workOut = (term: Term, values: Values): Value => (programs.get(term) ?? programOf(term))(values);

export function nameValues(layout: Layout | undefined, name: string): Values {
  const { file } = readFileName(layout ?? {}, name);
  return new Map(Object.entries(file).map(([key, { value }]) => [`file.${key}`, value]));
}

export function fileValues(layout: Layout | undefined, file: FileEntry): Values {
  return new Map([
    ['file.id', file.id],
    ['file.hash', file.content],
    ['file.kind', file.kind],
    ['file.size', file.size],
    ['file.sequence', file.sequence],
    ['file.business_date', parseValue(file.business_date ?? '', typeOf('date')) ?? null],
    ...nameValues(layout, file.wrapping?.inner ?? file.name),
    ...nameValues(undefined, file.name),
  ]);
}

/** The count and the sum of nothing are zero. */
export function startTotals(totals: readonly Total[], into: Values): Values {
  for (const { key, name } of totals) into.set(key, name === 'count' || name === 'sum' ? 0 : null);
  return into;
}

/** Adds the record in hand, whose fields are in `values`, to the totals in `into`. */
export function addToTotals(totals: readonly Total[], record: string, values: Values, into: Values): void {
  for (const total of totals) {
    if ((total.record ?? record) !== record || (total.filter && workOut(total.filter, values) !== true)) continue;
    const value = total.value ? workOut(total.value, values) : 1;
    if (value === null) continue;
    const soFar = into.get(total.key) ?? null;
    if (total.name === 'count' || total.name === 'sum')
      into.set(total.key, add(soFar as Exact, total.name === 'count' ? 1 : (value as Exact)));
    else if (soFar === null || (total.name === 'min' ? value < soFar : value > soFar)) into.set(total.key, value);
  }
}
