// read-excel-file's typed cells, with no checks: node read-excel-file.mjs FILE
import { readSheet } from 'read-excel-file/node';

const [header, ...rows] = await readSheet(process.argv[2]);
const column = header.indexOf('amount');
const pence = rows.reduce((sum, row) => sum + Math.round(row[column] * 100), 0);
console.log((pence / 100).toFixed(2), rows.length);
