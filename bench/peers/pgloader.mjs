// pgloader's commands for Horizon's transactions. It types every field, into a table with no index, and checks no totals.
import { readFileSync } from 'node:fs';

const TYPES = { int: 'bigint', text: 'text', date: 'date', time: 'time', flag: 'boolean', money: 'numeric(13, 2)' };
const fields = JSON.parse(readFileSync(new URL('otx.json', import.meta.url)));

/** `socket` is the folder of the server's socket. */
export function pgloaderCommands(file, socket) {
  let offset = 3;
  const places = fields.map(([name, width, kind]) => {
    offset += width;
    const options = kind === 'text' ? '[null if blanks, trim right whitespace]' : '[null if blanks]';
    return `f_${name} from ${offset - width} for ${width} ${options}`;
  });
  // PostgreSQL reads all but the times as they stand. Those need a point before their tenths.
  const columns = fields.map(([name, , kind]) => {
    const time = `(when f_${name} (concatenate (quote string) (subseq f_${name} 0 6) "." (subseq f_${name} 6)))`;
    return `${name} text using ${kind === 'time' ? time : `(identity f_${name})`}`;
  });
  return `load fixed from '${file}' with encoding latin1 (${places.join(', ')})
    into postgresql://bench@unix:${socket}:5432/bench target table copied target columns (${columns.join(', ')})
    before load do $$ create table copied (${fields.map(([name, , kind]) => `${name} ${TYPES[kind]}`).join(', ')}) $$;
`;
}
