import type { DelimitedFraming, Field, Layout } from '../../contract/model.ts';

function plainField(field: Field): Field {
  const { type, location, spelling } = field;
  const width =
    typeof location.width === 'number' && spelling.usage === 'text' ? location.width : Number.POSITIVE_INFINITY;
  const size = Math.min(type.size ?? width, width);
  return {
    ...field,
    type: type.kind === 'text' && Number.isFinite(size) ? { ...type, size } : type,
    cut: field.cut && size === type.size,
    location: { ...location, columns: [] },
    spelling: {
      ...spelling,
      usage: 'text',
      pad: ' ',
      trim: false,
      sign: spelling.sign === 'none' ? 'none' : 'optional',
      signApart: false,
      point: 'free',
      format: 'iso',
      flags: ['true', 'false'],
    },
    means: [],
    invalid: 'reject',
  };
}

const made = new WeakMap<Layout, Layout>();

/**
 * The same records, rules and cells, with every value in its plain form and one record on each line.
 * Rows to write are read and judged through it, so they meet every rule and give findings as a file does.
 */
export function plainLayout(layout: Layout): Layout {
  if (made.has(layout)) return made.get(layout)!;
  const records = layout.records.map((record) => {
    const items = record.items.map((item) => (item.item === 'field' ? plainField(item) : item));
    const forms = record.forms.map((form) => ({ ...form, items: form.items.map(plainField) }));
    return {
      ...record,
      items,
      forms,
      fields: items.filter((item): item is Field => item.item === 'field' && item.name !== undefined),
      identifiers: [],
    };
  });
  const framing: DelimitedFraming = {
    format: 'delimited',
    separator: ',',
    quote: '"',
    bareQuotes: 'reject',
    quotedEmpty: layout.framing.format === 'delimited' ? layout.framing.quotedEmpty : 'empty',
    header: false,
    unknown: 'reject',
    shortRecords: 'reject',
    blankLines: 'ignore',
    lineEnd: 'lf',
    continuation: layout.framing.format === 'delimited' ? layout.framing.continuation : undefined,
  };
  // JSON spells out each name, and may take six bytes for one.
  const plain = {
    ...layout,
    encoding: 'utf-8',
    decimalMark: undefined,
    framing,
    records,
    limits: { ...layout.limits, recordBytes: 8 * layout.limits.recordBytes },
  };
  made.set(layout, plain);
  return plain;
}
