// Bare saxes events on purchase orders: node saxes-orders.mjs FILE
// It checks only that the XML is well-formed, and reads one value of each order to show that it saw them all.
import { createReadStream } from 'node:fs';
import { SaxesParser } from 'saxes';

const parser = new SaxesParser();
let count = 0;
let units = 0;
let latest = '';
parser.on('text', (text) => {
  latest = text;
});
parser.on('closetag', ({ name }) => {
  if (name !== 'UNIT_COST') return;
  count++;
  units += Number(latest.replace('.', ''));
});
for await (const chunk of createReadStream(process.argv[2], 'utf8')) parser.write(chunk);
parser.close();
console.log(String(units).replace(/\d{4}$/, '.$&'), count);
