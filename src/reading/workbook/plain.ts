// Rows and shared strings as spreadsheets write them, which patterns read three times as fast as a parser.
import { resolveReferences } from '../../codec/xml/characters.ts';
import type { Cell } from './cell.ts';

/** Characters that stand for themselves, with no line end among them, and the named references. */
const LITERAL = String.raw`[^<&\]\0-\x1f\ufffe\uffff]*`;
const TEXT = `${LITERAL}(?:&(?:amp|lt|gt|quot|apos);${LITERAL})*`;
const ATTRIBUTES = String.raw`(?: (?!r=)[a-z][\w:]*="[\w:. $-]*")*`;
const RUN = `<t(?: xml:space="preserve")?>(${TEXT})</t>`;
const STYLE = String.raw`(?: s="(\d+)")?`;

const STRING = new RegExp(`<si>${RUN}</si>`, 'y');
const ROW = new RegExp(String.raw`<row(?: r="(\d+)")?${ATTRIBUTES}>`, 'y');
const CELL = new RegExp(
  String.raw`<c(?: r="([A-Z]+\d+)")?${STYLE}(?: t="(\w+)")?${STYLE}` +
    `(?:/>|>(<f${ATTRIBUTES}(?:/>|>${TEXT}</f>))?(?:<v>(${TEXT})</v>|<is>${RUN}</is>)?</c>)`,
  'y',
);

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Hands `take` the strings from `from` on, and gives the place after the last. */
export function plainStrings(text: string, from: number, take: (string: string) => void): number {
  let at = from;
  for (let found = matchAt(STRING, text, at); found; found = matchAt(STRING, text, at)) {
    take(resolveReferences(found[1]!));
    at = STRING.lastIndex;
  }
  return at;
}

export interface PlainRow {
  readonly place?: string;
  readonly cells: Cell[];
  /** Where the text goes on. */
  readonly end: number;
}

/** Undefined unless a whole row starts at `from`, and all of it is plain. */
export function plainRow(text: string, from: number): PlainRow | undefined {
  const row = matchAt(ROW, text, from);
  if (!row) return undefined;
  const cells: Cell[] = [];
  let at = ROW.lastIndex;
  for (let found = matchAt(CELL, text, at); found; found = matchAt(CELL, text, at)) {
    const value = found[6] ?? found[7];
    cells.push({
      place: found[1],
      type: found[3] ?? 'n',
      style: Number(found[2] ?? found[4] ?? 0),
      formula: found[5] !== undefined,
      value: value && resolveReferences(value),
    });
    at = CELL.lastIndex;
  }
  return text.startsWith('</row>', at) ? { place: row[1], cells, end: at + '</row>'.length } : undefined;
}
