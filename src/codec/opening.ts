import { charsetNamed } from '../contract/charset.ts';
import type { Layout } from '../contract/model.ts';
import { everyField } from '../contract/uses.ts';
import type { FindingCode } from '../finding/codes.ts';
import type { Finding } from '../finding/finding.ts';
import { findHeader } from './delimited/header.ts';
import { byteOf, type Dialect } from './dialect.ts';
import { isIdle } from './fixed/bytes.ts';
import { uniformLength } from './fixed/unbroken.ts';

/** What the start of a file shows. An error among its findings means that the file cannot be read at all. */
export interface Opening {
  readonly dialect: Dialect;
  /** Where the first record is. */
  readonly start: number;
  readonly line: number;
  readonly findings: readonly Finding[];
}

const BOM = Buffer.from('\uFEFF');
const SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^504b0304/, 'a zip archive or a workbook'],
  [/^1f8b08/, 'a gzip archive'],
  [/^255044462d/, 'a PDF document'],
  [/^d0cf11e0/, 'an .xls workbook, or one with a password; save it as plain .xlsx or CSV'],
];

export function openingFault(code: FindingCode, message: string, line: number | null = 1): Finding {
  return { severity: 'error', code, line, column: line && 1, record: null, field: null, message, count: 1 };
}

/** Says what the file is, if it is plainly not text in the layout's encoding. */
export function foreignContent(sample: Buffer, encoding: string): Finding | undefined {
  const head = sample.subarray(0, 4096);
  // How often each byte comes at an even place, and then at an odd one.
  const counts = new Uint16Array(512);
  for (let at = 0; at < head.length; at++) counts[head[at]! + 256 * (at & 1)]!++;
  const share = (test: (byte: number) => boolean): number => {
    let count = 0;
    for (let byte = 0; byte < 256; byte++) if (test(byte)) count += counts[byte]! + counts[256 + byte]!;
    return count / head.length;
  };
  const wrong = (what: string, key: string): Finding =>
    openingFault(
      'wrong-encoding',
      `The file is ${what}, and the layout says ${encoding}; set \`encoding: ${key}\`, or save it as ${encoding}`,
    );
  const [, kind] = SIGNATURES.find(([signature]) => signature.test(head.toString('hex', 0, 5))) ?? [];
  if (kind) return openingFault('binary-file', `The file is not text: it is ${kind}`);
  const { family } = charsetNamed(encoding)!;
  const order = { fffe: 'le', feff: 'be' }[head.toString('hex', 0, 2)];
  if (order && /^utf-?16[bl]e$/.test(encoding) && !encoding.endsWith(order))
    return wrong('in the other byte order', `utf-16${order}`);
  if (family === 'wide')
    return share((byte) => byte === 0) === 0 && share((byte) => byte < 128) > 0.95
      ? wrong('not in a wide encoding', 'utf-8')
      : undefined;
  if (family === 'ebcdic')
    return share((byte) => byte < 128) > 0.99 && head.includes(32) && !head.includes(0)
      ? wrong('not EBCDIC', 'ascii')
      : undefined;
  for (const [odd, mark, name] of [
    [1, 'fffe', 'utf-16le'],
    [0, 'feff', 'utf-16be'],
  ] as const) {
    const alternate = counts[256 * odd]! / head.length > 0.4 && share((byte) => byte === 0) < 0.55;
    if (head.toString('hex', 0, 2) === mark || alternate) return wrong('UTF-16', name);
  }
  if (
    head.length > 16 &&
    share((byte) => byte === 0x40 || byte >= 0xf0 || (byte >= 0xc1 && byte <= 0xe9)) > 0.8 &&
    head.includes(0x40)
  )
    return wrong('EBCDIC', 'cp037');
  const controls = share((byte) => byte < 9 || (byte > 13 && byte < 26));
  return controls > 0.04 && controls * head.length > 2 && share((byte) => byte >= 32 && byte < 127) < 0.6
    ? openingFault('binary-file', 'The file is not text: it holds binary data')
    : undefined;
}

/** Only line ends outside quotes count, since a cell may hold any. */
function endsLinesInCr(sample: Buffer, start: number, quote: string | null): boolean {
  if (!sample.includes(13, start)) return false;
  const pieces = quote ? sample.toString('latin1', start).split(quote) : [sample.toString('latin1', start)];
  const outside = pieces.filter((_, i) => i % 2 === 0).join(' ');
  return /^[^\r\n]*\r(?!\r*\n)/.test(outside) && !/\r\n./.test(outside);
}

function lineEnds(
  sample: Buffer,
  start: number,
  layout: Layout,
  dialect: Dialect,
): Pick<Dialect, 'newline' | 'unbroken'> {
  const { framing } = layout;
  const charset = charsetNamed(dialect.encoding)!;
  const candidates = [...(charset.family === 'ebcdic' ? '\n\x85\r' : '\n\r')].map((character) =>
    byteOf(charset, character),
  );
  const first = (byte: number): number => (sample.includes(byte, start) ? sample.indexOf(byte, start) : sample.length);
  const bareCr = framing.format === 'delimited' && endsLinesInCr(sample, start, framing.quote);
  const seen = candidates.find((byte) => first(byte) < sample.length) ?? dialect.newline;
  const newline = framing.format === 'delimited' ? (bareCr ? 13 : dialect.newline) : seen;
  const oneLine = isIdle(sample, first(newline), sample.length, 32, newline);
  if (framing.format === 'delimited') return { newline, unbroken: framing.terminator !== undefined && oneLine };
  const length = uniformLength(layout) ?? Number.POSITIVE_INFINITY;
  const runsOn =
    oneLine &&
    first(newline) - start > 1.5 * length &&
    !isIdle(sample, start + length, sample.length, byteOf(charset, ' '), newline);
  // Records that should run on may have been given line ends on their way, as a text transfer from a mainframe does.
  const firstLine = Math.min(first(newline), first(13)) - start;
  const broken =
    !oneLine && layout.records.some((record) => record.repeatOf === undefined && record.length === firstLine);
  return { newline, unbroken: (dialect.unbroken && !broken) || runsOn };
}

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
