import { inspect } from '../../operations/ledger/inspect.ts';
import { saveOriginal } from '../../operations/ledger/original.ts';
import type { InspectedRecord } from '../../operations/results/inspection.ts';
import { command } from '../command.ts';
import { type Line, styled } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { drawTable } from '../terminal/table.ts';
import { widthOf } from '../terminal/width.ts';

function drawRecord({ line, text, marks }: InspectedRecord, margin: number): Line[] {
  const under = marks.map(({ from, width, finding }): Line => {
    const carets = '^'.repeat(Math.max(widthOf(text.slice(from, from + width)), 1));
    const colour = finding.severity === 'error' ? 'red' : 'yellow';
    return [' '.repeat(margin + 3 + widthOf(text.slice(0, from))), styled(`${carets} ${finding.message}`, colour)];
  });
  return [[styled(`${String(line).padStart(margin)} | `, 'dim'), text], ...under];
}

function drawFields({ fields }: InspectedRecord, screen: Screen): Line[] {
  const columns = [{ title: 'byte', align: 'right' as const }, { title: 'field' }, { title: 'value' }];
  const rows = fields.map(({ column, record, name, state, value, hex }) => [
    String(column),
    `${record}.${name}`,
    state === 'value' ? value! : styled(state === 'invalid' ? `invalid: ${value} (X'${hex}')` : state, 'dim'),
  ]);
  return fields.length === 0 ? [] : ['', ...drawTable(columns, rows, screen)];
}

export const inspectCommand = command({
  operation: inspect,
  positional: ['id'],
  examples: ['waybill inspect 12 --line 1500000', 'waybill inspect 12 --line 48 --count 1    # with its fields'],
  draw({ name, records, lines }, screen) {
    if (records.length === 0) return [lines === null ? `${name} has no such line.` : `${name} ends at line ${lines}.`];
    const margin = String(records.at(-1)!.line).length;
    return [
      ...records.flatMap((record) => drawRecord(record, margin)),
      ...(records.length === 1 ? drawFields(records[0]!, screen) : []),
    ];
  },
});

export const downloadCommand = command({
  operation: saveOriginal,
  positional: ['id'],
  examples: ['waybill download 12 --out original.pay'],
  draw: ({ name, path }) => (path === null ? [] : [`Wrote ${name} to ${path}`]),
});
