import { suggestion } from '../../finding/nearest.ts';
import type { Field } from '../model.ts';
import { type Context, type FieldDraft, type ItemDraft, isField, type RecordDraft } from './draft.ts';

const labelOf = ({ source }: ItemDraft): string =>
  source.name ? `\`${source.name}\`` : source.is ? `the constant ${source.is[0]}` : 'a filler';
const isLocated = (item: ItemDraft): boolean => item.source.value === undefined;

function redefined(field: FieldDraft, earlier: readonly ItemDraft[], { document }: Context): FieldDraft | undefined {
  const name = field.source.redefines;
  if (name === undefined) return undefined;
  const fields = earlier.filter(isField).filter((item) => item.model.name && isLocated(item));
  const found = fields.find((item) => item.model.name === name);
  const names = fields.map((item) => item.model.name!);
  if (!found)
    document.report([...field.path, 'redefines'], `no earlier field is named \`${name}\`${suggestion(name, names)}`);
  if (found?.model.sensitive) field.model.sensitive = true;
  return found;
}

/** Gives each item its start where that never varies, and returns the length if that never does. */
function placeFixed(
  items: readonly ItemDraft[],
  records: readonly RecordDraft[],
  context: Context,
): number | undefined {
  const { document } = context;
  const taken: { from: number; to: number; item: ItemDraft }[] = [];
  let cursor: number | undefined = 0;
  let length: number | undefined = 0;

  for (const [i, item] of items.filter(isLocated).entries()) {
    const { source, path } = item;
    const base = isField(item) ? redefined(item, items.slice(0, items.indexOf(item)), context) : undefined;
    const start: number | undefined =
      source.start !== undefined ? source.start - 1 : base ? base.model.location.start : cursor;
    let width: number | undefined;
    if (isField(item)) {
      item.model.location.start = start;
      width = typeof item.model.location.width === 'number' ? item.model.location.width : undefined;
      if (!source.rest && !source.picture && source.width === undefined && !(Number(width) > 0)) {
        document.report(path, `${labelOf(item)} needs a \`width\`, an \`end\` after its \`start\`, or a \`picture\``);
      }
      if (
        source.rest &&
        !base &&
        items
          .filter(isLocated)
          .slice(i + 1)
          .some((later) => !later.source.redefines)
      ) {
        document.report([...path, 'rest'], 'only the last field can take the rest of the record', 'key');
      }
    } else {
      item.model.start = start;
      const child = records[item.model.record]!;
      child.model.length = placeFixed(child.items, records, context);
      const times = source.reserved
        ? source.max
        : /^\d+$/.test(source.repeat ?? '')
          ? Number(source.repeat)
          : undefined;
      if (times !== undefined && child.model.length !== undefined) width = times * child.model.length;
      if (source.reserved && width === undefined)
        document.report([...path, 'reserved'], '`reserved` needs fields of constant width', 'key');
    }
    if (source.redefines !== undefined) continue;

    if (start !== undefined && width !== undefined) {
      const other = taken.find(
        ({ from, to, item: earlier }) => from < start + width && start < to && !(source.when && earlier.source.when),
      );
      if (other) {
        const columns = (from: number, to: number): string => `columns ${from + 1}-${to}`;
        const overlap = `${labelOf(item)} (${columns(start, start + width)}) overlaps ${labelOf(other.item)} (${columns(other.from, other.to)})`;
        document.report([...path, 'start'], `${overlap}; if that is meant, say \`redefines\``);
      }
      taken.push({ from: start, to: start + width, item });
    }
    // A conditional field takes no room when it is absent, unless it has a column of its own.
    const varies = source.rest || (source.when !== undefined && source.start === undefined);
    cursor = start === undefined || width === undefined || varies ? undefined : start + width;
    length = length === undefined || cursor === undefined ? undefined : Math.max(length, cursor);
  }
  return length;
}

function checkFixed(
  record: RecordDraft,
  records: readonly RecordDraft[],
  context: Context,
  delimitedByLines: boolean,
): void {
  const { document, source } = context;
  const length = placeFixed(record.items, records, context);
  for (const form of record.forms) placeFixed(form.items, records, context);
  if (length !== undefined && source.record_length !== undefined && length > source.record_length) {
    document.report(
      record.path,
      `\`${record.model.name}\` takes ${length} columns, but \`record_length\` is ${source.record_length}`,
      'key',
    );
  }
  record.model.length = source.record_length ?? length;
  const open = record.items.find((item) => item.source.rest || item.source.repeat === 'rest');
  if (open && !delimitedByLines && !source.length_prefix && !source.record_length) {
    document.report(open.path, 'with no line ends, `rest` needs a `record_length` or a `length_prefix`');
  }
}

/** Letter case, blanks and punctuation do not count in a column's name. */
export const columnKey = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '') || name.trim();

function checkColumns(record: RecordDraft, { document }: Context): void {
  const seen = new Map<string, Field>();
  for (const item of record.items.filter(isLocated)) {
    if (!isField(item) || item.source.when || item.source.rest || !item.model.location.columns.length) {
      document.report(
        item.path,
        'under a header row, each field is one named column; for other records set `header: false`',
      );
    } else if (!item.source.redefines) {
      for (const key of new Set(item.model.location.columns.map(columnKey))) {
        if (seen.has(key))
          document.report(item.path, `this column cannot be told from that of \`${seen.get(key)!.name}\``);
        seen.set(key, item.model);
      }
    }
  }
}

/** Works out where fields lie, and reports those that overlap or have no place. */
export function placeFields(
  records: readonly RecordDraft[],
  context: Context,
  framing: { header?: boolean; lineEnd?: string; format: string },
): void {
  const { document } = context;
  const lines = framing.lineEnd !== 'none';
  for (const record of records) {
    const fields = record.items.filter(isField).filter(isLocated);
    if (framing.format === 'fixed') {
      if (record.model.repeatOf === undefined) checkFixed(record, records, context, lines);
      const binary = fields.find((field) => field.model.spelling.usage !== 'text');
      if (binary && lines)
        document.report(binary.path, 'raw bytes can look like a line end; set `line_end: none` or a `length_prefix`');
    } else if (framing.format === 'delimited') {
      for (const field of fields) redefined(field, record.items.slice(0, record.items.indexOf(field)), context);
      if (framing.header) checkColumns(record, context);
    } else {
      for (const field of fields) {
        const base = redefined(field, record.items.slice(0, record.items.indexOf(field)), context);
        if (base) field.model.location.paths = base.model.location.paths;
      }
      for (const field of fields)
        if (!field.model.location.paths.length) document.report(field.path, 'this needs a `name` or a `path`');
    }
  }
}
