import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { freshFolder } from '../support/stores.ts';
import { root } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';

async function page(w, contract, name, options = {}) {
  const out = join(w.directory, name);
  const result = await w.run('docs', { contract, out, ...options });
  expect(result.notes).toEqual([]);
  return readFileSync(out, 'utf8');
}

it('says what the specification of the payments file set out to say', async () => {
  const w = await workspaceWith('duckdb');
  const text = await page(w, join(root, 'examples/polfs-sapads/interfaces/sapads-payments.yaml'), 'spec.md');
  for (const said of [
    '**Business days:** Monday to Saturday',
    '**Deadline:** 08:00 on the next day. For a Saturday, 01:00 on the next day',
    '`pf{trading_date}{sequence}.pay`, where `trading_date` is a date as `yyyyMMdd` and `sequence` is 3 digits',
    '| `content` | any number of times | `PAYCR` |',
    '| 34 | 47 | 14 | `value` | Decimal, up to 11 digits, a point and 2 decimals, no sign, zero-filled | Yes |',
    '| `trailer.record_count` | the number of all records in the file | Error |',
    '`trading_date` is on or before `header.created`.',
    'no two records have the same `branch` and `item_id`.',
    '**A known file with other contents:** Is held',
    '12345678901234567890123456789012345678901234567\nPAYHRPOLFS20270301pf20270301001.pay\n',
    '**Sent for:** Each file that is accepted, superseded or rejected',
  ])
    expect(text).toContain(said);
});

it('describes every shipped interface and format', async () => {
  const w = await workspaceWith('duckdb');
  const examples = readdirSync(join(root, 'examples')).filter((name) => !name.includes('.'));
  const folders = ['formats', ...examples.map((name) => `examples/${name}/interfaces`)];
  const paths = folders.flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(root, folder, name)));
  for (const path of paths.filter((name) => name.endsWith('.yaml'))) {
    const text = await page(w, path, 'spec.html');
    expect(text, path).toMatch(/>Records<.*>Sample</s);
    expect(text, path).not.toMatch(/undefined|\[object|NaN/);
  }
});

it("shows a contract's text as text, and no secret", async () => {
  const hostile = '<script>alert(1)</script> | [a](b) `c` *d*';
  const w = await workspaceWith('duckdb', {
    'waybill.yaml': `endpoints:
  in: { url: 'sftp://carol:hunter2@partner.example/out?key=opensesame', password: swordfish }
  out: '\${OUT:-ftp://dave:letmein@other.example/in}'`,
    'layouts/l.yaml': `format: delimited\ndescription: '${hostile}'\nrecords: { row: [{ name: a, description: '${hostile}', codes: ['<b>|\`'] }] }`,
    'interfaces/i.yaml': 'layout: l\nreceive: { from: in }\nload: [{ from: row, into: t }]',
    'interfaces/j.yaml': 'layout: l\nreceive: { from: out }\nload: [{ from: row, into: t }]',
  });
  const [html, markdown, other] = [
    await page(w, 'i', 'i.html'),
    await page(w, 'i', 'i.md'),
    await page(w, 'j', 'j.md'),
  ];
  expect(html).not.toMatch(/<script|<b>/);
  expect(html).toContain('&#60;script&#62;alert(1)');
  expect(markdown).toContain(
    '| \\<script\\>alert(1)\\</script\\> \\| \\[a\\](b) \\`c\\` \\*d\\* One of `` <b>\\|` ``. |',
  );
  expect(markdown).toContain('SFTP, at `sftp://partner.example/out`');
  expect(html + markdown + other).not.toMatch(/carol|hunter2|opensesame|swordfish|dave|letmein/);
});

it('makes a kit that works away from its workspace', async () => {
  const w = await workspaceWith('duckdb', {
    'layouts/base.yaml': 'extends: aba\nrecords: { header: [{ name: bank, codes: [CBA], example: CBA }] }',
    'layouts/payroll.yaml':
      'extends: base\nrecords: { detail: [{ name: amount, check: amount < 5000, else: null, message: null }] }',
  });
  await page(w, 'payroll', 'payroll.html', { kit: true });
  const kit = join(freshFolder(), 'kit');
  cpSync(join(w.directory, 'payroll-kit'), kit, { recursive: true });
  expect(readFileSync(join(kit, 'layouts/payroll.yaml'), 'utf8')).not.toContain('extends');
  const commands = [
    ...readFileSync(join(kit, 'README.md'), 'utf8').matchAll(/^waybill check (\S+) ((?:good|bad)\S+)$/gm),
  ];
  const check = async (layout, file) =>
    (await w.run('check', { contract: join(kit, layout), files: [join(kit, file)] })).files[0];
  expect(await Promise.all(commands.map(async ([, layout, file]) => (await check(layout, file)).status))).toEqual([
    'accepted',
    'rejected',
  ]);
  expect((await check('layouts/payroll.yaml', 'bad/detail-amount-check/payroll_001.txt')).findings).toMatchObject([
    { code: 'check', field: 'amount' },
  ]);
  expect((await check('layouts/payroll.yaml', 'bad/header-bank-code/payroll_001.txt')).findings).toMatchObject([
    { code: 'code', field: 'bank' },
  ]);
});
