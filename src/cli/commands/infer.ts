import { counted } from '../../finding/quantity.ts';
import { infer } from '../../operations/contracts/infer.ts';
import { command } from '../command.ts';
import { styled } from '../terminal/line.ts';

const SOURCES = { table: 'a field table', samples: 'samples', copybook: 'a copybook' };

export const inferCommand = command({
  operation: infer,
  positional: ['files'],
  examples: [
    'waybill infer fields.txt --out layouts/payments.yaml',
    'waybill infer march.csv april.csv --out layouts/sales.yaml --date-order day-first',
    'waybill infer orders.cpy --out orders.yaml --encoding cp500 --framing rdw',
  ],
  draw: ({ layout, from, format, records, guesses, samples }) => [
    `Wrote ${layout}, from ${SOURCES[from]}:`,
    ...records.map(({ name, fields, length }) => {
      const size = length === null ? 'of variable length' : counted(length, 'byte');
      return `  ${name}: ${counted(fields, 'field')}${format === 'fixed' ? `, ${size}` : ''}`;
    }),
    ...samples.map(({ path, fault }) =>
      fault
        ? styled(`It does not read ${path} yet: line ${fault.line ?? 1}: ${fault.message}`, 'yellow')
        : `It reads ${path}.`,
    ),
    '',
    `Confirm the ${counted(guesses, 'comment')} marked "Guess" in it, then try it on a file with \`waybill check\`.`,
  ],
});
