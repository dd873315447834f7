// A workspace whose interface `out` has files put in its queue by hand, so that a test chooses their names and bytes.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { queueFiles } from '../../src/engine/deliver/queue.ts';
import { beginAct } from '../../src/engine/engine.ts';
import { withEngine } from '../../src/operations/premises/engine.ts';
import { openSchema } from '../../src/operations/premises/store.ts';
import { workspaceWith } from '../support/workspace.ts';

export const SEND =
  'send: { to: outbox, layout: note, from: note, where: not sent, then: [{ set: { sent: "true" } }] }\n';

export async function outboundWorkspace(kind, outbox, files = {}) {
  const space = await workspaceWith(kind, {
    'schema/001.sql': 'create table note (ref text primary key, sent boolean)',
    'layouts/note.yaml':
      'format: delimited\nheader: false\nname: "{sequence:0}.txt"\nrecords:\n  line:\n    - { name: ref }\n',
    'interfaces/out.yaml': SEND,
    ...files,
  });
  const point = (settings) =>
    space.write(
      'waybill.yaml',
      JSON.stringify({ time_zone: 'UTC', endpoints: { outbox: { retries: 0, ...settings } } }),
    );
  point(outbox);

  const withOwnEngine = (job, { now, kind = 'run', dryRun = false } = {}) =>
    space.inContext({ now }, async (context) => withEngine(context, await openSchema(context), { kind, dryRun }, job));

  /** Takes each file's text by its name, and gives their ids. */
  const queue = (texts, { date = null, now } = {}) =>
    withOwnEngine(
      async (engine) => {
        const contents = await engine.archive.putMany(Object.values(texts).map((text) => Buffer.from(text)));
        const files = Object.keys(texts).map((name, at) => ({
          ...{ interface: 'out', kind: 'out', name, content: contents[at], business_date: date, sequence: null },
          ...{ tally: [{ record: 'line', outcome: 'loaded', count: 1 }], totals: [], findings: [] },
        }));
        return engine.transact(async (transaction) =>
          queueFiles(transaction, engine, await beginAct(transaction, engine, null), files),
        );
      },
      { now, kind: 'send' },
    );

  const alerts = async () => (await space.run('alerts')).alerts.map(({ kind }) => kind).sort();
  const results = async (id) => (await space.run('show', { id })).attempts.map(({ result }) => result);
  return { ...space, point, withOwnEngine, queue, alerts, results };
}

/** Each file's text by its name. */
export const held = (folder) =>
  Object.fromEntries(
    (existsSync(folder) ? readdirSync(folder) : []).map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );

export function empty(folder) {
  for (const name of readdirSync(folder)) rmSync(join(folder, name));
}
