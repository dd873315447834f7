// Where cells run. Each place is made on first use, and is shared until the benchmark ends.
import { join } from 'node:path';
import { duckdbRow } from '../duckdb.mjs';
import { run, scratchFolder } from '../processes.mjs';
import { postgres, workspace } from '../workspaces.mjs';
import { workspaceFiles } from './contracts.mjs';
import { startServer } from './server.mjs';

const places = new Map();

/** Runs statements by the quickest road to the store, and gives the first row of the last as a list. */
function querying({ store, name, database, server }) {
  if (store === 'postgres')
    return (...statements) =>
      run(postgres().psql(name, ...statements))
        .trim()
        .split(' ');
  if (!server) return (...statements) => duckdbRow(statements.join(';'), database);
  const post = (query) => server.post('api/sql', { query, write: !query.startsWith('select') });
  return (...statements) => Object.values(statements.map(post).at(-1)[0] ?? {});
}

async function open(store, name, served) {
  const space = workspace(store, scratchFolder(name), name);
  space.create(workspaceFiles());
  // This makes the ledger, for which no cell should pay.
  space.row('select 1');
  const database = join(space.folder, '.waybill', 'store.duckdb');
  const place = { ...space, store, database, server: served ? await startServer(space) : undefined };
  return { ...place, query: querying(place), sources: new Map() };
}

/** A server holds its DuckDB store, so it has a workspace apart from that of the CLI and the library. */
export function placeOf({ store = 'duckdb', through }) {
  const served = through === 'http';
  const name = `${store}_${served ? 'served' : 'direct'}`;
  if (!places.has(name)) places.set(name, open(store, name, served));
  return places.get(name);
}
