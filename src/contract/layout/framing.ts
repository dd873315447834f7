import type { DelimitedFraming, FixedFraming, Framing, LengthPrefix, XmlFraming } from '../model.ts';
import { type Context, isField, type RecordDraft } from './draft.ts';
import { formatKeys, type LayoutSource } from './schema.ts';

function prefixOf(prefix: LayoutSource['length_prefix']): LengthPrefix | undefined {
  if (prefix === 'rdw') return { form: 'big-endian', width: 2, size: 4, includesItself: true };
  return (
    prefix && {
      form: prefix.form,
      width: prefix.width,
      size: prefix.width,
      includesItself: prefix.includes_itself ?? false,
    }
  );
}

function fixedFraming({ source, charset, document }: Context): FixedFraming {
  const unbroken = source.length_prefix !== undefined || charset.family === 'ebcdic';
  if (source.length_prefix && (source.line_end ?? 'none') !== 'none')
    document.report(['line_end'], 'records with a length prefix have no line ends');
  const widths = charset.family === 'wide' ? 'characters' : (source.widths ?? 'bytes');
  if (source.length_prefix && widths === 'characters')
    document.report(['length_prefix'], 'a length prefix needs widths in bytes', 'key');
  if (source.filler && !source.record_length) document.report(['filler'], '`filler` needs a `record_length`', 'key');
  return {
    format: 'fixed',
    widths,
    lineEnd: source.line_end ?? (unbroken ? 'none' : 'lf'),
    prefix: prefixOf(source.length_prefix),
    recordLength: source.record_length,
    filler: source.filler,
    extra: source.extra ?? 'reject',
  };
}

function delimitedFraming({ source, document }: Context, records: readonly RecordDraft[]): DelimitedFraming {
  const plain = records.length === 1 && records[0]!.items.every((item) => isField(item) && !item.model.constants);
  const { separator = ',', quote = '"', header = plain, terminator, continuation } = source;
  if (header && (records.length > 1 || terminator || continuation)) {
    document.report(['header'], 'a header row goes with one record type, and with no `terminator` or `continuation`');
  }
  if (source.line_end === 'none' && !terminator)
    document.report(['line_end'], 'delimited records need line ends or a `terminator`');
  if ([quote, terminator].some((mark) => mark && separator.includes(mark)))
    document.report(['separator'], 'the separator holds the quote or the terminator');
  return {
    format: 'delimited',
    separator,
    quote,
    bareQuotes: source.bare_quotes ?? 'reject',
    quotedEmpty: source.quoted_empty ?? 'empty',
    header,
    unknown: source.unknown_columns ?? 'warn',
    shortRecords: source.short_records ?? 'reject',
    blankLines: source.blank_lines ?? 'ignore',
    lineEnd: source.line_end ?? 'lf',
    terminator,
    continuation,
    sheet: source.sheet,
  };
}

function xmlFraming({ source }: Context, xsd: XmlFraming['xsd']): XmlFraming {
  const namespaces = { ...source.namespaces, ...(source.namespace && { '': source.namespace }) };
  return {
    format: 'xml',
    namespaces,
    unknown: source.unknown_elements ?? 'warn',
    ordered: source.ordered ?? false,
    xsd,
  };
}

export function compileFraming(context: Context, records: readonly RecordDraft[], xsd: XmlFraming['xsd']): Framing {
  const { source, document } = context;
  for (const [format, keys] of Object.entries(formatKeys)) {
    for (const key of format === source.format ? [] : Object.keys(keys).filter((name) => name in source)) {
      document.report([key], `\`${key}\` is for ${format} layouts`, 'key');
    }
  }
  if (source.format === 'fixed') return fixedFraming(context);
  return source.format === 'delimited' ? delimitedFraming(context, records) : xmlFraming(context, xsd);
}
