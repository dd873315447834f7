import { counted } from '../../finding/quantity.ts';
import { docs } from '../../operations/contracts/docs.ts';
import { command } from '../command.ts';
import { styled } from '../terminal/line.ts';

export const docsCommand = command({
  operation: docs,
  positional: ['contract'],
  examples: ['waybill docs payments --out payments.html --kit', 'waybill docs nacha --out nacha.md'],
  draw: ({ path, kit, notes }) => [
    `Wrote ${path}`,
    ...notes.map((note) => styled(`  ${note}`, 'yellow')),
    ...(kit
      ? [
          `Wrote ${kit.path}, with ${counted(kit.good, 'good sample')} and ${kit.bad} bad. Its README.md is for the partner.`,
        ]
      : []),
  ],
});
