import type { Kind } from '../../expression/value.ts';
import type { Path } from '../document.ts';
import type { Context } from './draft.ts';
import type { ItemSource } from './field-schema.ts';

type Key = keyof ItemSource;

const NUMBERS = ['integer', 'decimal'];
const DATES = ['date', 'time', 'timestamp'];

const FOR_KINDS: Partial<Record<Key, readonly string[]>> = {
  format: DATES,
  century: DATES,
  offset: DATES,
  scale: ['decimal'],
  point: ['decimal'],
  precision: NUMBERS,
  sign: NUMBERS,
  flags: ['flag'],
  is: ['text'],
  size: ['text'],
  cut: ['text', 'time', 'timestamp'],
  pattern: ['text'],
  ignore_case: ['text'],
  join: ['text'],
  blank: ['text'],
};

const FOR_FORMATS: Partial<Record<Key, readonly string[]>> = {
  start: ['fixed'],
  end: ['fixed'],
  width: ['fixed'],
  align: ['fixed'],
  pad: ['fixed'],
  usage: ['fixed'],
  rest: ['fixed', 'delimited'],
  when: ['fixed', 'delimited'],
  repeat: ['fixed', 'delimited'],
  as_sent: ['delimited', 'xml'],
  column: ['delimited'],
  path: ['xml'],
  join: ['xml'],
  record: ['xml'],
};

const REPEAT_KEYS: readonly Key[] = [
  'name',
  'description',
  'repeat',
  'fields',
  'rules',
  'max',
  'reserved',
  'when',
  'start',
];
const NESTING_KEYS: readonly Key[] = ['record', 'min', 'max'];
const DERIVED_KEYS: readonly Key[] = [
  'name',
  'description',
  'value',
  'type',
  'scale',
  'precision',
  'optional',
  'required',
  'check',
  'else',
  'message',
  'sensitive',
];
const NEED_A_NAME: readonly Key[] = [
  'equals',
  'check',
  'default',
  'value',
  'required',
  'codes',
  'example',
  'pattern',
  'sensitive',
  'as_sent',
  'type',
];

function refuse(
  item: ItemSource,
  path: Path,
  { document, source }: Context,
  why: (key: Key) => string | undefined,
): void {
  for (const key of Object.keys(item) as Key[]) {
    const formats = FOR_FORMATS[key];
    const reason = formats && !formats.includes(source.format) ? `is for ${formats.join(' and ')} layouts` : why(key);
    if (reason) document.report([...path, key], `\`${key}\` ${reason}`, 'key');
  }
}

/** A key that would do nothing is a mistake, and usually hides a wrong result. */
export function checkFieldKeys(item: ItemSource, kind: Kind, path: Path, context: Context): void {
  refuse(item, path, context, (key) => {
    if (['fields', 'rules', 'max', 'reserved', 'min'].includes(key)) return 'is for a repeat';
    if (item.value !== undefined && !DERIVED_KEYS.includes(key)) return 'is not for a derived field';
    if (item.name === undefined && NEED_A_NAME.includes(key)) return 'needs the field to have a `name`';
    if (key === 'end' && (item.start === undefined || item.width !== undefined))
      return 'goes with `start`, in place of `width`';
    if (key === 'usage' && item.usage !== 'text' && !(item.usage === 'hex' ? ['text'] : NUMBERS).includes(kind)) {
      return `${item.usage} is not for ${kind}`;
    }
    const kinds = FOR_KINDS[key];
    return kinds && !kinds.includes(kind) && item.value === undefined
      ? `is not for ${kind}; set \`type: ${kinds[0]}\``
      : undefined;
  });
}

export function checkRepeatKeys(item: ItemSource, path: Path, context: Context): void {
  const allowed = item.record ? NESTING_KEYS : REPEAT_KEYS;
  refuse(item, path, context, (key) => (allowed.includes(key) ? undefined : 'is not for a repeat'));
  if (!item.record && (!item.name || !item.fields))
    context.document.report(path, 'a repeat needs a `name` and `fields`');
  if (item.reserved && !item.max) context.document.report([...path, 'reserved'], '`reserved` needs `max`', 'key');
}
