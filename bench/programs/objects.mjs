// Reads a file's records as objects through the library: node objects.mjs LAYOUT RECORD FILE
import { loadLayout } from 'waybill';
import { printTotals, tally } from './tally.mjs';

const [layout, type, file] = process.argv.slice(2);
await loadLayout(layout)
  .read(file)
  .forEach((record) => {
    if (record._record === type) tally(record);
  });
printTotals();
