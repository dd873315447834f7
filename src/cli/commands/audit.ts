import { counted } from '../../finding/quantity.ts';
import { audit, exportAudit } from '../../operations/ledger/audit.ts';
import { command } from '../command.ts';
import { drawTable, titled } from '../terminal/table.ts';
import { secondText } from '../terminal/time.ts';

export const auditCommand = command({
  operation: audit,
  positional: [],
  examples: ['waybill audit --last 20', 'waybill audit --subject "file 12"'],
  draw({ entries }, screen) {
    if (entries.length === 0) return ['No entries.'];
    const rows = entries.map(({ at, actor, action, subject, result, reason }) => [
      secondText(at),
      actor,
      action,
      subject,
      result,
      reason ?? '',
    ]);
    return drawTable(titled(['when (UTC)', 'who', 'did', 'to', 'result', 'why']), rows, screen);
  },
});

export const exportAuditCommand = command({
  operation: exportAudit,
  positional: [],
  examples: ['waybill export-audit --from 2027-01-01 --out audit.csv'],
  draw: ({ path, entries }) => (path === null ? [] : [`Wrote ${counted(entries, 'row')} to ${path}`]),
});
