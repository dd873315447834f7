import { columnKey } from '../../contract/layout/locations.ts';
import type { DelimitedFraming, Field, Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Finding } from '../../finding/finding.ts';
import { nearest } from '../../finding/nearest.ts';
import { hasSecrets } from '../fields.ts';
import { quoted } from '../judge/wording.ts';

interface Header {
  readonly cells: readonly string[];
  /** From 1. */
  readonly line: number;
}

/** Those before the last named column. A value after it is a fault of its own row. */
function namelessColumns({ cells: names }: Header, rows: Iterable<readonly string[]>): number[] {
  const blank = [...names.slice(0, names.findLastIndex(Boolean)).entries()].flatMap(([i, name]) => (name ? [] : [i]));
  const sample = blank.length ? [...rows] : [];
  return blank.filter((i) => sample.some((cells) => cells[i]));
}

/** The columns that are missing, repeated or unknown. `found` has the field under each of the header's cells. */
export function columnFindings(
  header: Header,
  fields: readonly Field[],
  found: readonly (Field | undefined)[],
  layout: Layout,
  rows: Iterable<readonly string[]>,
): Finding[] {
  const { unknown } = layout.framing as DelimitedFraming;
  const base = { line: header.line, column: 1, record: layout.records[0]!.name, count: 1 };
  const finding = (code: FindingCode, field: string | null, message: string, warns = false): Finding => ({
    severity: warns ? 'warning' : 'error',
    code,
    ...base,
    field,
    message,
  });
  const strangers = header.cells.filter((cell, i) => cell !== '' && !found[i]);
  const findings: Finding[] = [];
  for (const field of fields) {
    const [column = ''] = field.location.columns;
    const times = found.filter((other) => other === field).length;
    if (times > 1) findings.push(finding('repeated-column', field.name!, `The column ${column} comes ${times} times`));
    if (times > 0) continue;
    // A misspelt optional column would otherwise lose its values with only a warning.
    const misspelt = strangers.find(
      (cell) => nearest(columnKey(cell), [columnKey(column)]) && !/\d/.test(cell + column),
    );
    if (misspelt !== undefined && unknown !== 'ignore') {
      const cause = misspelt.includes('\uFFFD')
        ? `is not valid ${layout.encoding}; set \`encoding\``
        : 'looks like it; mend the name, or list it under `column`';
      findings.push(
        finding('missing-column', field.name!, `The column ${column} is missing, and ${quoted(misspelt)} ${cause}`),
      );
      strangers.splice(strangers.indexOf(misspelt), 1);
    } else if (field.required === true) {
      findings.push(finding('missing-column', field.name!, `The column ${column} is missing`));
    }
  }
  if (unknown === 'ignore') return findings;
  // A header may have run into the first row, whose cells then pass for names.
  const wary = hasSecrets(layout);
  const named = (cell: string): string =>
    wary ? `Column ${header.cells.indexOf(cell) + 1}` : `The column ${quoted(cell)}`;
  const unread = [
    ...strangers.map((cell) => `${named(cell)} is not in the layout, and is not read`),
    ...namelessColumns(header, rows).map((i) => `Column ${i + 1} has values but no name, and is not read`),
  ];
  return [
    ...findings,
    ...unread.slice(0, 20).map((message) => finding('unknown-column', null, message, unknown === 'warn')),
  ];
}
