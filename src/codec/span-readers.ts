import { type Code, js, run } from '../expression/code.ts';
import type { FieldEntry } from './fields.ts';
import type { RecordCode } from './record-code.ts';
import { textTests } from './types/text-code.ts';
import { codecs } from './types/value.ts';

export type SpanReader = (b: Buffer, view: DataView, from: number, to: number, row: number) => void;

/** For framings that find a value's span first: one function for each field, for ASCII that is neither empty nor escaped. */
export function spanReaders(code: RecordCode): SpanReader[] {
  const reader = ({ id, field, record }: FieldEntry): Code => {
    const setting = code.setting(record, field);
    const scan = field.type.kind === 'text' ? undefined : codecs[field.type.kind].scan?.(field, setting);
    const fast =
      field.type.kind === 'text'
        ? js`from = p; to = e; ${textTests(field, setting)}`
        : scan && js`q = p; { ${scan} } if (q !== e) break fast;`;
    return js`(b, view, p, e, row) => { ${code.prologue(record)} ${code.attempt(record, field, fast, js`${code.sink}.settle(${id}, row, p, e);`)} },`;
  };
  return run(js`return [${code.sink.fields.entries.map(reader)}];`);
}
