// A workspace that loads each file in every way that a step can, into tables with and without `_file_id`.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { feed, items, lines } from '../engine/contracts.ts';

const own = (name, more = '') => `create table ${name} (code text, name text, qty bigint, version bigint ${more});`;

export const TABLES = ['plain', 'staged', 'keyed', 'sets', 'own_log', 'own_keyed', 'own_sets'];

const contract = `
reject: item
load:
  - { from: item, into: plain }
  - { from: item, into: staged, where: qty > 0 }
  - { from: item, into: keyed, key: [code] }
  - { from: item, into: sets, replace: [code] }
  - { from: item, into: own_log }
  - { from: item, into: own_keyed, key: [code] }
  - { from: item, into: own_sets, replace: [code] }
`;

export const everyWay = (more = '') =>
  feed(items, contract + more, own('own_log') + own('own_keyed', ', primary key (code)') + own('own_sets'));

export const csv = (...rows) => lines('code,name,qty', ...rows);

export const archived = (w, hash) => join(w.directory, '.waybill', 'archive', hash.slice(0, 2), `${hash}.wba`);

export const namesIn = (...path) => (existsSync(join(...path)) ? readdirSync(join(...path)).sort() : []);

export async function everyRow(w, tables = TABLES) {
  const rows = {};
  for (const table of tables) rows[table] = (await w.rows(`select * from ${table}`)).map((row) => row.join()).sort();
  return rows;
}

/** Each difference as `KIND CHECK FILE`. */
export const differences = async (w, input = {}) =>
  (await w.run('verify', input)).differences.map(({ kind, check, file_id }) => `${kind} ${check} ${file_id}`).sort();
