// Runs one statement, and prints the first two values of its result: node duckdb.mjs DATABASE SQL
import { DuckDBInstance } from '@duckdb/node-api';

const [database, sql] = process.argv.slice(2);
const instance = await DuckDBInstance.create(database);
const connection = await instance.connect();
console.log(...(await connection.runAndReadAll(sql)).getRowsJson()[0].slice(0, 2));
connection.closeSync();
instance.closeSync();
