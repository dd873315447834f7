// uDSV on the postings, giving the library's types. Dates, times and decimals stay as they came: node udsv-csv.mjs FILE
import { createReadStream } from 'node:fs';
import { inferSchema, initParser } from 'udsv';
import { printTotals, tally } from '../programs/tally.mjs';

const types = { id: 'n', quantity: 'n', reversal: 'b:true' };
let parser;
for await (const text of createReadStream(process.argv[2], 'utf8')) {
  if (!parser) {
    const schema = inferSchema(text);
    for (const column of schema.cols) column.type = types[column.name] ?? 's';
    parser = initParser(schema);
  }
  parser.chunk(text, parser.typedObjs, tally);
}
parser.end();
printTotals();
