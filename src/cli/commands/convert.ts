import { counted } from '../../finding/quantity.ts';
import { convert } from '../../operations/files/convert.ts';
import { command } from '../command.ts';
import { drawFiles } from '../terminal/files.ts';
import { styled } from '../terminal/line.ts';

export const convertCommand = command({
  operation: convert,
  positional: ['contract', 'file'],
  examples: [
    'waybill convert payments inbox/monday.pay --to jsonl > monday.jsonl',
    'waybill convert payments inbox/monday.pay --to parquet --out monday.parquet',
    'waybill convert nacha payroll.ach --to csv --out payroll/',
  ],
  draw({ files, outputs }, screen) {
    const printed = outputs.some(({ path }) => path === null);
    if (files.some((file) => file.status === 'rejected')) {
      const warning = printed ? 'Do not use the rows that were printed' : 'Nothing was written';
      return [...drawFiles(files, screen), styled(`${warning}: the file is rejected.`, 'red', 'bold')];
    }
    if (printed && files.every((file) => file.findings.length === 0)) return [];
    const written = outputs.filter(({ path }) => path !== null);
    return [
      ...drawFiles(files, screen),
      ...written.map(
        ({ path, record, rows }) =>
          `Wrote ${counted(rows, record && record !== 'row' ? `${record} row` : 'row')} to ${path}`,
      ),
    ];
  },
});
