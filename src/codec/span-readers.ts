import { type Code, js } from '../expression/code.ts';
import { Alike, shifted } from './alike.ts';
import type { FieldEntry } from './fields.ts';
import type { RecordCode } from './record-code.ts';
import { textTests } from './types/text-code.ts';
import { codecs } from './types/value.ts';

export type SpanReader = (b: Buffer, view: DataView, from: number, to: number, row: number) => void;

/** For framings that find a value's span first: one function for each field, for ASCII that is neither empty nor escaped. */
export function spanReaders(code: RecordCode): SpanReader[] {
  const reader = ({ field, record }: FieldEntry): Code => {
    const setting = code.setting(record, field);
    const scan = field.type.kind === 'text' ? undefined : codecs[field.type.kind].scan?.(field, setting);
    const fast =
      field.type.kind === 'text'
        ? js`from = p; to = e; ${textTests(field, setting)}`
        : scan && js`q = p; { ${scan} } if (q !== e) break fast;`;
    const attempt = code.attempt(record, field, fast, js`${code.sink}.settle(id, row, p, e);`);
    return js`(b, view, p, e, row) => { ${code.prologue(record)} ${shifted(attempt)} }`;
  };
  const alike = new Alike<SpanReader>();
  return code.sink.fields.entries.map((entry) =>
    alike.of(entry, code.keeps(entry.record, entry.field), () => reader(entry)),
  );
}
