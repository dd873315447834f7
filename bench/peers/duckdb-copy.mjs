// DuckDB's own SQL on a copy of polfs_transaction: node duckdb-copy.mjs csv|fixed DATABASE FILE
// `csv` writes the rows out and loads them into another table. `fixed` writes them as the payments layout has them.
import { DuckDBInstance } from '@duckdb/node-api';

const [form, database, file] = process.argv.slice(2);
const path = `'${file.replaceAll("'", "''")}'`;
const record = `printf('PAYCR%s%-6s%-4d%-10s%011d.%02d', strftime(trading_date, '%Y%m%d'), branch, item_id, '1066',
  cast(amount * 100 as bigint) // 100, cast(amount * 100 as bigint) % 100)`;
const statements = {
  csv: `copy polfs_transaction to ${path} (format csv);
    create table reloaded as from polfs_transaction limit 0;
    copy reloaded from ${path} (format csv, header true);
    select sum(amount), count(*) from reloaded`,
  fixed: `copy (select ${record} from polfs_transaction) to ${path} (format csv, header false, quote '');
    select sum(amount), count(*) from polfs_transaction`,
};
const connection = await (await DuckDBInstance.create(database)).connect();
console.log(...(await connection.runAndReadAll(statements[form])).getRowsJson()[0]);
