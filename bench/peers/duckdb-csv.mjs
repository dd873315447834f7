// DuckDB's read_csv with the types of bench/layouts/postings.yaml: node duckdb-csv.mjs FILE
// Counting every column makes it convert every cell.
import { DuckDBConnection } from '@duckdb/node-api';

const columns = `{id: 'bigint', booked: 'date', time: 'time', branch: 'varchar', account: 'varchar',
  narrative: 'varchar', currency: 'varchar', amount: 'decimal(13, 2)', balance: 'decimal(15, 4)',
  quantity: 'bigint', reversal: 'boolean'}`;
const connection = await DuckDBConnection.create();
const result = await connection.runAndReadAll(
  `select sum(amount), count(columns(*)) from read_csv($1, columns = ${columns}, header = true,
    delim = ',', quote = '"', escape = '"', auto_detect = false)`,
  [process.argv[2]],
);
console.log(...result.getRowsJson()[0].slice(0, 2));
