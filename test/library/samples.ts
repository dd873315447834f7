import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/waybill.ts';

const inExample = (example, layout, file) => ({
  contract: join(root, 'examples', example, 'layouts', `${layout}.yaml`),
  file: join(root, 'examples', example, 'samples', file),
});

/** A sound file for each built-in format, and for examples that use other parts of the language. */
export const samples = [
  ...readdirSync(join(root, 'formats/samples')).map((name) => ({
    contract: name.split('.')[0],
    file: join(root, 'formats/samples', name),
  })),
  inExample('horizon-mi', 'horizon', 'W_093095.TPB'),
  inExample('polfs-sapads', 'payments', 'pf20040804001.pay'),
  inExample('purchase-orders', 'orders', 'po_0001.xml'),
  inExample('bankbi', 'measures', 'measures_f1.csv'),
];
