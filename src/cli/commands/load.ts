import { load } from '../../operations/exchange/load.ts';
import { command } from '../command.ts';
import { drawActed } from '../terminal/ledger.ts';

export const loadCommand = command({
  operation: load,
  positional: ['interface', 'files'],
  examples: ['waybill load payments inbox/*.pay', 'waybill load payments inbox/today.pay --dry-run'],
  draw: drawActed,
});
