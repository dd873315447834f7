// Ways to learn the count and the sum that a run arrived at. None of this is timed.
import { join } from 'node:path';
import { run, waybill } from './processes.mjs';

export const units = (decimal) => BigInt(String(decimal).replace('.', ''));

export function decimal(value, scale) {
  const digits = String(value < 0 ? -value : value).padStart(scale + 1, '0');
  return `${value < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Every peer prints its sum and then its count. */
export function printedTotals(stdout) {
  const [sum, count] = stdout.trim().split(' ');
  return { count: Number(count), sum };
}

export function checkedCount(stdout, record) {
  return JSON.parse(stdout).files.reduce((count, file) => count + (file.records[record] ?? 0), 0);
}

export function parquetTotals(path, column) {
  const query = `select sum(${column}), count(*) from read_parquet('${path.replaceAll("'", "''")}')`;
  const program = `const { DuckDBConnection } = require('@duckdb/node-api');
    DuckDBConnection.create()
      .then((connection) => connection.runAndReadAll(process.argv[1]))
      .then((result) => console.log(...result.getRowsJson()[0]));`;
  return printedTotals(run([process.execPath, '-e', program, query]));
}

/** A file with no trailer gives `check` no sum to report, so the sum comes from reading it again with the same layout. */
export function convertedSum(layout, file, record, column, scratch) {
  const path = join(scratch, 'rows.parquet');
  run(waybill('convert', layout, file, '--to', 'parquet', '--record', record, '--out', path));
  return parquetTotals(path, column).sum;
}
