import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { node, run } from '../processes.mjs';
import { workspace } from '../workspaces.mjs';

const HISTORY = 50_000;

/** A year of copies of the first file's entry, each with its act, its history and its effect. */
function history(space, count) {
  const numbers = `generate_series(2, ${count}) as g (n)`;
  const act = 'n + 1000000';
  const day = `current_date - cast(1 + (${count} - n) % 365 as integer)`;
  const sql = `
    insert into waybill.file (id, direction, interface, kind, name, content, batch_id, received_at, status, identity,
      business_date, group_id, act_id, read, loaded, rejected, ignored, tally, totals)
    select n, direction, interface, kind, n || name, content, n, ${day}, status, cast(n as text), ${day}, n, ${act},
      read, loaded, rejected, ignored, tally, totals from waybill.file, ${numbers} order by g.n;
    insert into waybill.act (id, kind, actor, reason, contract, made_at) select ${act}, 'serve', 'serve', null, null, ${day} from ${numbers};
    insert into waybill.transition (file_id, act_id, status, reason) select n, ${act}, 'accepted', null from ${numbers};
    insert into waybill.effect (id, act_id, file_id, step, target, mode, added, updated, removed, undo)
    select -n, ${act}, n, step, target, mode, added, updated, removed, undo from waybill.effect, ${numbers};
    update waybill.counter set value = ${count} where name = 'file';
    analyze`;
  run(space.command('sql', '--write', sql));
}

function side(store, scratch, files, count) {
  const space = workspace(store, scratch, 'bench', 'horizon-mi');
  const serve = space.command('serve', '--port', '0', '--json');
  return {
    before() {
      space.reset();
      const samples = join(space.folder, 'samples');
      run(space.command('load', 'horizon-mi', join(samples, readdirSync(samples)[0])));
      if (count > 1) history(space, count);
    },
    command: [node, 'bench/pages.mjs', join(space.folder, 'inbox'), ...files, '--', ...serve],
    seconds(stdout) {
      console.error(stdout.trim());
      return JSON.parse(stdout).seconds;
    },
  };
}

export default ['duckdb', 'postgres'].map((store) => ({
  name: `pages-${store}`,
  input: 'day',
  target: { speed: 1 / 3 },
  sides: ({ files }, scratch, scale) => ({
    peer: { name: 'Idle and empty', ...side(store, scratch, [], 1) },
    waybill: side(store, scratch, files, Math.ceil(HISTORY * scale)),
  }),
}));
