// Finds the record tables in a document, among whatever else it holds.
import { type Column, columnsOfCells, columnsOfLine, type Role } from './columns.ts';
import { fromAligned, fromCells, fromWords, isField, type Said } from './rows.ts';

/** A line of text, or the cells of a row. */
export type Entry = string | readonly string[];

export interface Table {
  readonly title?: string;
  readonly rows: Said[];
}

const RULE = /^[\s|+:=_\u2500-\u257f-]*$/;
const SECTION = /^(?:#+ |\d+(?:\.\d+)+\.? +\p{Lu})/u;
const RECORD_WORD = /\b(record|header|trailer|footer|detail|segment)s?\b/i;
const FURNITURE = /©|\bpage \d+\b/i;
const MOST_WRAPPED = 6;
/** The orders in which a table with no headings may give its numbers. */
const UNHEADED: readonly (readonly Role[])[] = [
  ['name', 'start', 'length', 'type'],
  ['name', 'start', 'end', 'length', 'type'],
  ['name', 'start', 'length', 'end', 'type'],
  ['name', 'start', 'end', 'type'],
  ['name', 'length', 'start', 'type'],
  ['name', 'type', 'start', 'length'],
  ['start', 'length', 'name', 'type'],
  ['start', 'end', 'name', 'type'],
  ['start', 'end', 'length', 'name', 'type'],
  ['ordinal', 'name', 'start', 'length', 'type'],
  ['ordinal', 'name', 'start', 'end', 'length', 'type'],
];

function cellsOf(entry: Entry): readonly string[] | undefined {
  if (typeof entry !== 'string') return entry;
  if (/[|│].*[|│]/.test(entry))
    return entry
      .trim()
      .replace(/^[|│]|[|│]$/g, '')
      .split(/[|│]/)
      .map((cell) => cell.replace(/\*\*|`/g, ''));
  return entry.includes('\t') ? entry.split('\t') : undefined;
}

const textOf = (entry: Entry): string => (cellsOf(entry)?.join(' ') ?? (entry as string)).replace(/\s+/g, ' ').trim();
const isTitle = (text: string): boolean =>
  RECORD_WORD.test(text) && text.split(' ').length <= 8 && /^[\p{Lu}\d#]/u.test(text) && !/[.,]$/.test(text);

class Finder {
  readonly tables: Table[] = [];
  private columns?: readonly Column[];
  private form: 'cells' | 'aligned' | 'words' = 'words';
  private title?: string;
  private headed = false;
  /** Lines since the last field, which may go on describing it. */
  private wrapped: Said[] = [];
  private adjoins = false;

  constructor(columns?: readonly Column[]) {
    this.columns = columns;
  }

  private read(entry: Entry): Said {
    const columns = this.columns!;
    const cells = cellsOf(entry);
    const placed =
      this.form === 'cells' && cells
        ? fromCells(cells.length > columns.length ? cells.filter(Boolean) : cells, columns)
        : this.form === 'aligned' && !cells
          ? fromAligned(entry as string, columns)
          : undefined;
    const wanted = columns.flatMap(({ role }) => (role === 'start' || role === 'length' ? role : []));
    if (placed && isField(placed) && wanted.every((role) => placed[role])) return placed;
    const worded = fromWords(textOf(entry), columns);
    const isSized = /[(\d]/.test(this.tables.at(-1)?.rows[0]?.type ?? '');
    // Prose is full of numbers, so a line that is read by its looks must have all that the headings promise.
    const isWhole =
      isField(worded) &&
      wanted.every((role) => worded[role]) &&
      (wanted.length > 0 || /[(@\d]/.test(worded.type ?? '') || (!placed && !isSized));
    const isIndented = placed && !placed.name && !placed.start;
    return isWhole && !isIndented ? worded : (placed ?? { note: textOf(entry) });
  }

  finishField(): void {
    const last = this.tables.at(-1)?.rows.at(-1);
    for (const more of last ? this.wrapped.slice(0, MOST_WRAPPED) : [])
      for (const role of ['name', 'note', 'value'] as const)
        if (more[role]) last![role] = `${last![role] ?? ''} ${more[role]}`.trim();
    this.wrapped = [];
  }

  private add(row: Said): void {
    const table = this.tables.at(-1);
    const last = table?.rows.at(-1);
    const sumsTheTable = /^totals?$/i.test(row.name ?? '') && !row.type && last?.type;
    if (sumsTheTable) return;
    const restarts =
      row.start && last?.start
        ? Number(row.start) <= 1 && (Number(last.start) > 1 || this.title !== undefined)
        : undefined;
    const renamed = row.record !== undefined && row.record !== table?.title;
    const renumbered = row.ordinal === '1' && last !== undefined;
    if (!table || renamed || (restarts ?? (this.title !== undefined || renumbered)))
      this.tables.push({ title: row.record ?? this.title, rows: [] });
    this.tables.at(-1)!.rows.push(row);
    this.title = undefined;
    this.adjoins = true;
  }

  take(entry: Entry, next: Entry | undefined): void {
    const text = textOf(entry);
    const cells = cellsOf(entry);
    if (RULE.test(text)) {
      this.adjoins &&= text !== '';
      return;
    }
    const columns = cells ? columnsOfCells(cells) : columnsOfLine(entry as string);
    if (columns) {
      this.form = cells ? 'cells' : /\S {2,}\S/.test(entry as string) ? 'aligned' : 'words';
      [this.columns, this.headed, this.adjoins] = [columns, true, false];
      return;
    }
    const isSection = SECTION.test(text) && !(this.columns?.[0]?.role === 'ordinal' && isField(this.read(entry)));
    const said = this.columns && !isSection ? this.read(entry) : {};
    if (isField(said)) {
      this.finishField();
      this.add(said);
      return;
    }
    const standsAlone = cells
      ? cells.filter((cell) => cell?.trim()).length === 1 && !said.note
      : !/^\s{4}/.test(entry as string);
    const opens = !this.adjoins || (next !== undefined && (this.opensTable(next) || RULE.test(textOf(next))));
    if (isTitle(text) && (isSection || (standsAlone && opens))) [this.title, this.adjoins] = [text, false];
    if (isSection && this.headed && !isTitle(text)) this.columns = undefined;
    if (isSection || FURNITURE.test(text)) this.adjoins = false;
    if (this.adjoins) this.wrapped.push(said);
  }

  private opensTable(entry: Entry): boolean {
    const cells = cellsOf(entry);
    if (cells ? columnsOfCells(cells) : columnsOfLine(entry as string)) return true;
    const said = this.columns ? this.read(entry) : {};
    return isField(said) && Number(said.start) <= 1;
  }
}

function found(entries: readonly Entry[], columns?: readonly Column[]): Table[] {
  const finder = new Finder(columns);
  for (const [i, entry] of entries.entries()) finder.take(entry, entries[i + 1]);
  finder.finishField();
  return finder.tables;
}

/** How many fields start where the one before ends. */
function joins(tables: readonly Table[]): number {
  const endOf = ({ start, end, length }: Said): number =>
    end && length && Number(start) + Number(length) !== Number(end) + 1
      ? Number.NaN
      : end
        ? Number(end) + 1
        : Number(start) + Number(length);
  return tables.flatMap(({ rows }) => rows.filter((row, i) => i > 0 && Number(row.start) === endOf(rows[i - 1]!)))
    .length;
}

/** Where no row gives the headings, `assumed` is the order of columns under which the positions add up best. */
export function tablesIn(entries: readonly Entry[]): { tables: Table[]; assumed?: readonly Role[] } {
  const tables = found(entries);
  if (tables.length > 0) return { tables };
  const readings = UNHEADED.map((assumed) => ({
    assumed,
    tables: found(
      entries.map(textOf),
      assumed.map((role) => ({ role, title: role, from: 0, to: 0 })),
    ),
  }));
  const best = readings.toSorted((a, b) => joins(b.tables) - joins(a.tables))[0]!;
  const rows = best.tables.flatMap((table) => table.rows).length;
  return joins(best.tables) >= Math.max(2, rows / 2) ? best : { tables: [] };
}
