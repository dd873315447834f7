// Bare saxes events: node saxes.mjs FILE RECORD AMOUNT
// It checks only that the XML is well-formed, and reads one element of each record to show that it saw them all.
import { createReadStream } from 'node:fs';
import { SaxesParser } from 'saxes';

const [file, record, element] = process.argv.slice(2);
const parser = new SaxesParser();
let count = 0;
let units = 0;
let latest = '';
let amount = '';
parser.on('text', (text) => {
  latest = text;
});
parser.on('closetag', ({ name }) => {
  if (name === element) amount = latest;
  if (name !== record) return;
  count++;
  units += Number(amount.replace('.', ''));
});
for await (const chunk of createReadStream(file, 'utf8')) parser.write(chunk);
parser.close();
console.log(String(units).replace(new RegExp(`\\d{${amount.split('.')[1].length}}$`), '.$&'), count);
