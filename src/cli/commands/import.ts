import { importRows } from '../../operations/tables/import.ts';
import { command } from '../command.ts';
import { drawFiles } from '../terminal/files.ts';
import { changeText, DRY_RUN } from '../terminal/ledger.ts';

export const importCommand = command({
  operation: importRows,
  positional: ['table', 'file'],
  examples: ['waybill import branch new-branches.csv', 'waybill import payment_item items.xlsx --replace --dry-run'],
  draw: (result, screen) => [
    ...drawFiles(result.files, screen, () => `${result.table}: ${changeText(result)}`),
    ...(result.dry_run ? [DRY_RUN] : []),
  ],
});
