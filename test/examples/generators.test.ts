import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { example } from './example.ts';

/** Runs the copy that `init` makes, which proves that it needs nothing outside that workspace. */
async function generate(w, name, ...words) {
  const dir = join(w.directory, 'copy');
  await w.run('init', { dir, example: name });
  const out = join(w.directory, 'generated');
  const command = [join(dir, 'generate.mjs'), '--out', out, ...words];
  const made = JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8' }));
  return { ...made, out, text: readFileSync(join(out, made.file), 'utf8') };
}

describe("the examples' generators", () => {
  it('writes measures that load', async () => {
    const w = await example('duckdb', 'bankbi');
    const made = await generate(w, 'bankbi', '--rows', '300');
    expect((await w.one(made.file, made.text)).status).toBe('accepted');
    const totals = await w.rows('select count(*), cast(sum(balance_local) as text) from fact_measure');
    expect(totals).toEqual([[made.rows, `${made.balance_local}00`]]);
  });

  it('writes orders that fail and repeat as it reports', async () => {
    const w = await example('duckdb', 'purchase-orders');
    const made = await generate(w, 'purchase-orders', '--orders', '300');
    expect((await w.one(made.file, made.text)).status).toBe('partial');
    expect(await w.rows('select status, count(*) from int_po_inbound_detail group by 1 order by 1')).toEqual([
      ['applied', made.inserted + made.repeated],
      ['failed', made.failed],
    ]);
    const totals = await w.rows('select count(*), cast(sum(po_version) as integer) from sch_purchase_order');
    expect(totals).toEqual([[made.inserted, made.repeated]]);
  });

  it('writes payments that load once their branches are imported', async () => {
    const w = await example('duckdb', 'polfs-sapads', 'sapads-payments');
    const made = await generate(w, 'polfs-sapads', '--records', '300');
    await w.run('import', { table: 'branch', file: join(made.out, 'branches.csv') });
    expect((await w.one(made.file, made.text)).status).toBe('accepted');
    const totals = await w.rows(
      'select count(*), count(distinct branch), cast(sum(value) as text) from sapads_payment',
    );
    expect(totals).toEqual([[made.records, made.branches, made.value]]);
  });
});
