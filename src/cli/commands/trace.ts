import { search } from '../../operations/ledger/search.ts';
import { trace } from '../../operations/ledger/trace.ts';
import type { TracedRow } from '../../operations/results/search.ts';
import { command } from '../command.ts';
import { drawStatus } from '../terminal/files.ts';
import { type Line, styled } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { drawTable, titled } from '../terminal/table.ts';

function drawRows(rows: readonly TracedRow[], screen: Screen): Line[] {
  const cells = rows.map(({ file, name, line, row }) =>
    [file, name, line, ...Object.values(row)].map((value) => String(value ?? '')),
  );
  return drawTable(titled(['file', 'name', 'line', ...Object.keys(rows[0]!.row)]), cells, screen);
}

const section = (title: string, more: boolean, lines: readonly Line[]): Line[] => [
  '',
  [styled(title, 'bold'), styled(more ? ' (the first few)' : '', 'dim')],
  ...lines,
];

export const traceCommand = command({
  operation: trace,
  positional: ['table', 'where'],
  examples: ['waybill trace payment account=00492511'],
  draw: ({ rows }, screen) => (rows.length === 0 ? ['No rows.'] : drawRows(rows, screen)),
});

export const searchCommand = command({
  operation: search,
  positional: ['text'],
  examples: ['waybill search 460-81733123456789', 'waybill search branch=123456'],
  draw({ files, more_files, tables }, screen) {
    const cells = files.map((file) => [
      String(file.id),
      file.interface,
      file.name,
      file.business_date ?? '',
      drawStatus(file.status),
    ]);
    const lines = [
      ...(files.length === 0
        ? []
        : section('Files', more_files, drawTable(titled(['id', 'interface', 'name', 'for', 'status']), cells, screen))),
      ...tables.flatMap(({ table, rows, more }) => section(table, more, drawRows(rows, screen))),
    ];
    return lines.length > 0
      ? lines.slice(1)
      : ['No file or key matches. For other columns, write COLUMN=VALUE or add --everywhere.'];
  },
});
