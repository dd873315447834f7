import { files } from '../../operations/ledger/files.ts';
import { command } from '../command.ts';
import { drawStatus } from '../terminal/files.ts';
import { grouped } from '../terminal/quantity.ts';
import { drawTable } from '../terminal/table.ts';

const counts = ['read', 'loaded', 'rejected', 'ignored'] as const;

export const filesCommand = command({
  operation: files,
  positional: ['interface'],
  examples: ['waybill files', 'waybill files payments --status held'],
  draw({ files }, screen) {
    if (files.length === 0) return ['No files.'];
    const columns = [
      { title: 'id', align: 'right' as const },
      ...['interface', 'way', 'name', 'for', 'status'].map((title) => ({ title })),
      ...counts.map((title) => ({ title, align: 'right' as const })),
      { title: 'entered (UTC)' },
    ];
    const rows = files.map((file) => [
      String(file.id),
      file.interface ?? '',
      file.direction === 'inbound' ? 'in' : 'out',
      file.name,
      file.business_date ?? '',
      drawStatus(file.status),
      ...counts.map((count) => grouped(file[count])),
      file.received_at.slice(0, 16).replace('T', ' '),
    ]);
    return drawTable(columns, rows, screen);
  },
});
