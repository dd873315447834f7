// A fast path knows nothing of `means`, so it must give up any value that one of those spellings could have given it.
import type { Field } from '../../contract/model.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import type { Habits } from '../dialect.ts';
import { Fault } from './field-type.ts';
import { oneOf } from './text-code.ts';
import { codecs } from './value.ts';

/** Tests that follow the fast path. Undefined where no test can tell, so that the field has no fast path. */
export function unmeantTests(field: Field, habits: Habits): Code | undefined {
  if (field.means.length === 0) return nothing;
  if (field.spelling.usage !== 'text' || field.cell < 0 || habits.sheet) return undefined;
  const means = field.means
    .map(([spelling, value]) => [spelling.trim(), value] as const)
    .filter(([text]) => text !== '');
  if (field.type.kind === 'text')
    return js`if (b[from] <= 32 || b[to - 1] <= 32 || b[from] > 127 || b[to - 1] > 127 || ${oneOf(means.map(([text]) => text))}) break fast;`;
  const tests = means.flatMap(([text, meant]) => {
    const read = codecs[field.type.kind].read(text, field, habits);
    return read instanceof Fault || read === meant ? [] : js`if (v === ${Number(read)}) break fast;`;
  });
  return js`${tests}`;
}
