import type { Habits } from '../../codec/dialect.ts';
import { Fault } from '../../codec/types/field-type.ts';
import { codecs } from '../../codec/types/value.ts';
import { Document } from '../../contract/document.ts';
import { compileLayout } from '../../contract/layout/compile.ts';
import type { Field } from '../../contract/model.ts';
import type { Keys } from '../sketch.ts';

export type DateOrder = NonNullable<Habits['dateOrder']>;

export interface Spelling {
  readonly keys: Keys;
  readonly order?: DateOrder;
  /** Whether it is read as people write it, which only a file with a header row allows. */
  readonly loose?: boolean;
}

const STRICT: Habits = { loose: false, padded: false, dot: 'decimal', comma: 'group', presumed: false };
const KINDS = ['date', 'timestamp', 'time'] as const;

function spellings(): Spelling[] {
  const numeric = (order: Spelling['order'], ...forms: string[]) =>
    [...'/-.'].flatMap((mark) => forms.map((form) => ({ order, format: form.replaceAll('/', mark) })));
  const dates: { order?: Spelling['order']; format: string }[] = [
    ...['yyyyMMdd', 'yyyy/MM/dd', 'dd-MMM-yyyy', 'd-MMM-yyyy', 'd MMM yyyy', 'd MMMM yyyy', 'dd-MMM-yy'].map(
      (format) => ({ format }),
    ),
    ...numeric('day-first', 'dd/MM/yyyy', 'd/M/yyyy', 'dd/MM/yy', 'd/M/yy'),
    ...numeric('month-first', 'MM/dd/yyyy', 'M/d/yyyy', 'MM/dd/yy', 'M/d/yy'),
    { order: 'day-first', format: 'ddMMyyyy' },
    { order: 'month-first', format: 'MMddyyyy' },
  ];
  const clocks = (format: string): string[] => (/^\w+$/.test(format) ? ['HHmmss', 'HHmm'] : [' HH:mm:ss', ' HH:mm']);
  return [
    ...KINDS.map((type) => ({ keys: { type } })),
    { keys: { type: 'timestamp', offset: 'utc' } },
    ...dates.map(({ order, format }) => ({ order, keys: { type: 'date' as const, format } })),
    ...dates.flatMap(({ order, format }) =>
      clocks(format).map((clock) => ({ order, keys: { type: 'timestamp' as const, format: format + clock } })),
    ),
    ...['HH:mm', 'HHmmss'].map((format) => ({ keys: { type: 'time' as const, format } })),
    ...KINDS.flatMap((type) =>
      ([undefined, 'day-first', 'month-first'] as const).map((order) => ({ order, loose: true, keys: { type } })),
    ),
  ];
}

let probes: [Spelling, Field][] | undefined;

/** The spellings under which the reader itself takes every value. */
export function fitting(values: readonly string[], loose: boolean): Spelling[] {
  if (!probes) {
    const all = spellings();
    const fields = all.map(({ keys }, i) => ({ name: `f${i}`, ...keys }));
    const { records } = compileLayout(
      new Document('dates', JSON.stringify({ format: 'delimited', records: { row: fields } })),
      'dates',
    );
    probes = all.map((spelling, i) => [spelling, records[0]!.fields[i]!]);
  }
  const found = probes.filter(([spelling, field]) => {
    const habits = spelling.loose ? { ...STRICT, loose, dateOrder: spelling.order } : STRICT;
    // A loose reading finds an order in each value by itself, and would take a column that mixes the two.
    if (
      spelling.loose &&
      (!loose || (!spelling.order && values.some((text) => /^\D*\d\d?[-/. ]\d\d?[-/. ]\d/.test(text))))
    )
      return false;
    return values.every((text) => !(codecs[field.type.kind].read(text, field, habits) instanceof Fault));
  });
  const [first] = found.map(([spelling]) => spelling);
  return first?.order
    ? found.map(([spelling]) => spelling).filter(({ keys }) => keys.type === first.keys.type)
    : first
      ? [first]
      : [];
}
