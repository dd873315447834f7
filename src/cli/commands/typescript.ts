import { types } from '../../operations/contracts/typescript.ts';
import { command } from '../command.ts';

export const typesCommand = command({
  operation: types,
  positional: ['contract'],
  examples: ['waybill types payments --out src/payments.ts', 'waybill types nacha > nacha.ts'],
  draw: ({ type, path }) => (path === null ? [] : [`Wrote ${path}. Use it as loadLayout<${type}>(…).`]),
});
