import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run } from '../processes.mjs';
import { workspace } from '../workspaces.mjs';

const COLLECTED = 10_000;

/** The time includes the second in which the files settle. */
function gate({ files }, scratch) {
  const space = workspace('duckdb', scratch, 'bench', 'horizon-mi');
  const totals = () => space.row('select sum(amount) as sum, count(*) as count from mi_transaction');
  const peer = {
    name: 'load alone',
    before: space.reset,
    command: space.command('load', 'horizon-mi', ...files),
    totals,
  };
  function before() {
    space.reset();
    for (const file of files) cpSync(file, join(space.folder, 'inbox', basename(file).replace(/B$/, '')));
    run(['sync']);
  }
  return { peer, waybill: { before, command: space.command('run'), totals } };
}

/** Both folders are listed. In the peer's, every name is a temporary one, so the ledger has nothing to compare. */
function idle(_, scratch, scale) {
  const count = Math.ceil(COLLECTED * scale);
  function side(name, ending) {
    const space = workspace('duckdb', scratch, name, 'purchase-orders');
    space.reset();
    mkdirSync(join(space.folder, 'inbox'), { recursive: true });
    for (let at = 0; at < count; at++) writeFileSync(join(space.folder, 'inbox', `po_${at}.${ending}`), 'never read');
    run(space.command('seen', 'purchase-orders'));
    run(space.command('run'));
    const totals = () => space.row('select count(*) as count from waybill.file');
    return { command: space.command('run'), totals, expected: { count: 0 } };
  }
  return { peer: { name: 'a pass that only lists', ...side('listed', 'tmp') }, waybill: side('known', 'xml') };
}

export default [
  { name: 'gate-duckdb-day', input: 'day', target: { speed: 3 / 4 }, sides: gate },
  { name: 'idle-folder', input: 'ten-lines', target: { speed: 1 / 1.3 }, sides: idle },
];
