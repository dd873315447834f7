import { audit, exportAudit } from '../../operations/ledger/audit.ts';
import { command } from '../command.ts';
import { counted } from '../terminal/quantity.ts';
import { drawTable } from '../terminal/table.ts';

export const auditCommand = command({
  operation: audit,
  positional: [],
  examples: ['waybill audit --last 20', 'waybill audit --subject "file 12"'],
  draw({ entries }, screen) {
    if (entries.length === 0) return ['No entries.'];
    const rows = entries.map(({ at, actor, action, subject, result, reason }) => [
      at.slice(0, 19).replace('T', ' '),
      actor,
      action,
      subject,
      result,
      reason ?? '',
    ]);
    return drawTable(
      ['when (UTC)', 'who', 'did', 'to', 'result', 'why'].map((title) => ({ title })),
      rows,
      screen,
    );
  },
});

export const exportAuditCommand = command({
  operation: exportAudit,
  positional: [],
  examples: ['waybill export-audit --from 2027-01-01 --out audit.csv'],
  draw: ({ path, entries }) => (path === null ? [] : [`Wrote ${counted(entries, 'row')} to ${path}`]),
});
