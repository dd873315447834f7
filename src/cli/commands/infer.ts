import { infer } from '../../operations/infer.ts';
import { command } from '../command.ts';
import { counted } from '../terminal/quantity.ts';

export const inferCommand = command({
  operation: infer,
  positional: ['file'],
  examples: [
    'waybill infer accounts.cpy --out layouts/accounts.yaml',
    'waybill infer orders.cpy --out orders.yaml --encoding cp500 --framing rdw',
  ],
  draw: ({ layout, records, guesses }) => [
    `Wrote ${layout}:`,
    ...records.map(
      ({ name, fields, length }) =>
        `  ${name}: ${counted(fields, 'field')}, ${length === null ? 'of variable length' : counted(length, 'byte')}`,
    ),
    '',
    `Confirm the ${counted(guesses, 'comment')} marked "Guess" in it, then try it on a file with \`waybill check\`.`,
  ],
});
