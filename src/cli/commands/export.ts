import { counted } from '../../finding/quantity.ts';
import { exportFailed } from '../../operations/exchange/export.ts';
import { command } from '../command.ts';

export const exportCommand = command({
  operation: exportFailed,
  positional: ['id'],
  examples: ['waybill export 12 --out failed-orders.xml'],
  draw({ name, path, records }) {
    const what = records === null ? 'the whole' : `the ${counted(records, 'failed record')}`;
    return path === null ? [] : [`Wrote ${what} of ${name} to ${path}`];
  },
});
