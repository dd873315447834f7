import { charsetNamed } from '../contract/charset.ts';
import type { Layout } from '../contract/model.ts';
import { everyField } from '../contract/uses.ts';
import type { Finding } from '../finding/finding.ts';
import { findHeader } from './delimited/header.ts';
import { byteOf, type Dialect } from './dialect.ts';
import { isIdle } from './fixed/bytes.ts';
import { foreignContent } from './foreign-content.ts';
import { lineEnds } from './line-ends.ts';
import { openingFault } from './opening-fault.ts';

/** What the start of a file shows. An error among its findings means that the file cannot be read at all. */
export interface Opening {
  readonly dialect: Dialect;
  /** Where the first record is. */
  readonly start: number;
  readonly line: number;
  readonly findings: readonly Finding[];
}

const BOM = Buffer.from('\uFEFF');

function withHeader(sample: Buffer, whole: boolean, opening: Opening, layout: Layout, settled: boolean): Opening {
  const named = layout.framing.format === 'delimited' && layout.framing.header;
  return named
    ? findHeader(sample, whole, opening, layout, settled ? [opening.dialect.separator] : undefined)
    : opening;
}

/** Works out a file's dialect from its first bytes, as the reader will see them. `whole` says that they are all of it. */
export function openSample(sample: Buffer, whole: boolean, layout: Layout, plain: Dialect): Opening {
  const { framing } = layout;
  const charset = charsetNamed(plain.encoding)!;
  const isText =
    layout.records.flatMap(everyField).every((field) => field.spelling.usage === 'text') &&
    !(framing.format === 'fixed' && framing.prefix);
  const start = isText && sample.subarray(0, 3).equals(BOM) ? 3 : 0;
  const opening = { dialect: plain, start, line: 1, findings: [] };
  if (
    whole &&
    (isText ? isIdle(sample, start, sample.length, byteOf(charset, ' '), plain.newline) : sample.length === 0)
  ) {
    return {
      ...opening,
      start: sample.length,
      findings: layout.allowsEmpty ? [] : [openingFault('empty-file', 'The file is empty', null)],
    };
  }
  if (plain.rowsAreLines) return withHeader(sample, whole, opening, layout, true);
  const foreign = isText && !plain.transcoded ? foreignContent(sample, plain.encoding) : undefined;
  if (foreign) return { ...opening, findings: [foreign] };
  if (
    start > 0 &&
    charset.family !== 'utf-8' &&
    charset.family !== 'ascii' &&
    sample.subarray(start).some((byte) => byte > 127)
  ) {
    return {
      ...opening,
      findings: [
        openingFault(
          'wrong-encoding',
          `The file is marked as UTF-8, and the layout says ${layout.encoding}; set \`encoding: utf-8\``,
        ),
      ],
    };
  }
  if (!isText) return opening;
  if (framing.format === 'xml')
    return { ...opening, dialect: { ...plain, newline: sample.includes(13) && !sample.includes(10) ? 13 : 10 } };

  const dialect = { ...plain, ...lineEnds(sample, start, layout, plain) };
  if (framing.format === 'fixed') return { ...opening, dialect };
  const [hint, separator] =
    /^"?sep=([^\r\n"])"?[,;\t]*(?:\r\n|\r|\n)/i.exec(sample.toString('latin1', start, start + 256)) ?? [];
  const hinted = hint
    ? { dialect: { ...dialect, separator: separator! }, start: start + hint.length, line: 2, findings: [] }
    : { ...opening, dialect };
  return withHeader(sample, whole, hinted, layout, Boolean(hint));
}
