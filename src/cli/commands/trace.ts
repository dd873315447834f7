import { trace } from '../../operations/trace.ts';
import { command } from '../command.ts';
import { drawTable } from '../terminal/table.ts';

export const traceCommand = command({
  operation: trace,
  positional: ['table', 'where'],
  examples: ['waybill trace sch_purchase_order po_reference=460-81733123456789'],
  draw({ rows }, screen) {
    if (rows.length === 0) return ['No rows.'];
    const titles = ['file', 'name', 'line', ...Object.keys(rows[0]!.row)];
    const cells = rows.map(({ file, name, line, row }) =>
      [file, name, line, ...Object.values(row)].map((value) => String(value ?? '')),
    );
    return drawTable(
      titles.map((title) => ({ title })),
      cells,
      screen,
    );
  },
});
