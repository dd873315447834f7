import { grouped } from '../../finding/quantity.ts';
import { files } from '../../operations/ledger/files.ts';
import { command } from '../command.ts';
import { drawStatus } from '../terminal/files.ts';
import { drawTable, titled } from '../terminal/table.ts';
import { minuteText } from '../terminal/time.ts';

const counts = ['read', 'loaded', 'rejected', 'ignored'] as const;

export const filesCommand = command({
  operation: files,
  positional: ['interface'],
  examples: ['waybill files', 'waybill files payments --status held'],
  draw({ files }, screen) {
    if (files.length === 0) return ['No files.'];
    const columns = [
      { title: 'id', align: 'right' as const },
      ...titled(['interface', 'way', 'name', 'for', 'status']),
      ...titled(counts, 'right'),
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
      minuteText(file.received_at),
    ]);
    return drawTable(columns, rows, screen);
  },
});
