// @evologi/fixed-width on a Horizon file, giving the library's types. It checks nothing: node evologi-otx.mjs FILE
import { createReadStream, readFileSync } from 'node:fs';
import { Parser } from '@evologi/fixed-width';
import { printTotals, tally } from '../programs/tally.mjs';

const clock = (text) => `${text.slice(0, 2)}:${text.slice(2, 4)}:${text.slice(4, 6)}`;
const casts = {
  int: Number,
  text: (text) => text,
  date: (text) => `${text.slice(0, 4)}-${text.slice(4, 6)}-${text.slice(6)}`,
  time: (text) => (text[6] === '0' ? clock(text) : `${clock(text)}.${text[6]}`),
  flag: (text) => text === 'Y',
  money: (text) => (text[0] === '+' ? text.slice(1) : text),
};
const columns = JSON.parse(readFileSync(new URL('otx.json', import.meta.url)));
const fields = [['_record', 3, 'text'], ...columns].map(([property, width, kind]) => {
  const cast = casts[kind];
  return { property, width, cast: (text) => (text === '' ? null : cast(text)) };
});

// Its synchronous parser is quicker than its stream.
const parser = new Parser({ fields, eol: '\n', allowShorterLines: true });
const take = (records) => {
  for (const record of records) if (record._record === 'OTX') tally(record);
};
for await (const piece of createReadStream(process.argv[2])) take(parser.write(piece));
take(parser.end());
printTotals();
