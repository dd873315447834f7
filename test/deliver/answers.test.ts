import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { held, outboundWorkspace, SEND } from './support.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

const ORDERS = `format: delimited
header: false
records:
  item:
    - { name: code }
    - { name: amount, type: decimal, scale: 2 }
`;
const RECEIPT = `format: fixed
encoding: ascii
name: '{of}.rct'
structure: head why*
records:
  head:
    - { is: H }
    - { name: status, width: 9 }
    - { name: large, picture: '99' }
    - { name: total, picture: 9(3).99, optional: true }
  why:
    - { is: W }
    - { name: line, picture: '99' }
    - { name: words, width: 20 }
`;
const RECEIVER = `layout: orders
rules:
  - { field: item.code, in: code.code, message: '{code} is not known' }
load: [{ from: item, into: item }]
acknowledge:
  layout: receipt
  to: back
  file_name: { of: file.stem }
  records:
    head:
      set: { status: file.status, large: count(item) filter (where amount > 2), total: sum(item.amount) }
    why:
      set: { line: finding.line, words: finding.message }
`;

const receiver = (kind, files = {}) =>
  workspaceWith(kind, {
    'waybill.yaml': 'time_zone: UTC\nendpoints: { back: back }\n',
    'schema/001.sql': "create table code (code text); insert into code values ('a')",
    'layouts/orders.yaml': ORDERS,
    'layouts/receipt.yaml': RECEIPT,
    'interfaces/orders.yaml': RECEIVER,
    ...files,
  });

const REPORT = `format: xml
records:
  entry:
    path: Report/File
    fields:
      - { name: ref, path: '@ref' }
      - { name: status, path: Status }
      - { name: digest, path: Digest }
      - { record: fault }
  fault:
    path: Fault
    fields:
      - { name: words, path: Words }
`;
const READS_XML = `answers:
  layout: report
  match: 'report*.xml'
  key: { min(line.ref): entry.ref }
  hash: digest
  accepted: status = 'ACCP'
  refused: status = 'RJCT'
  reason: fault.words
  by: next day 08:00
`;
const about = (ref, status, faults = [], digest = sha256(`${ref}\n`)) =>
  `<File ref="${ref}"><Status>${status}</Status><Digest>${digest.toUpperCase()}</Digest>${faults.map((words) => `<Fault><Words>${words}</Words></Fault>`).join('')}</File>`;

describe.each(stores)('acknowledgements, on %s', (kind) => {
  it('answers whatever judged a file, fits its findings in, and replaces only its own answer', async () => {
    const space = await receiver(kind);
    const back = join(space.directory, 'back');
    space.write('back/taken.rct', 'theirs');
    const { files } = await space.load('orders', {
      'good.csv': 'a,1.50\na,2.25\n',
      'odd.csv': 'a,3.00\n"é\tß code, and much too long",1.00\n',
      'spoilt.csv': 'a,1.00\na,1.x\n',
      'taken.csv': 'a,1.00\n',
      'vast.csv': 'a,1000.00\n',
      'zero.csv': 'a,0.00\n',
    });
    const [, odd] = files;
    expect(held(back)).toEqual({ 'taken.rct': 'theirs' });
    await space.run('run', { dryRun: true });
    expect(held(back)).toEqual({ 'taken.rct': 'theirs' });
    await space.run('run');
    expect(held(back)).toEqual({
      'good.rct': 'Haccepted 01003.75\n',
      'odd.rct': 'Hrejected 01004.00\nW02? ? code, and much t\n',
      'spoilt.rct': expect.stringMatching(/^Hrejected 00 {6}\nW02amount /),
      'taken.rct': 'theirs',
      'zero.rct': 'Haccepted 00000.00\n',
    });
    const alerts = async () =>
      (await space.run('alerts')).alerts.map(({ kind }) => kind).filter((each) => each !== 'rejected');
    expect((await alerts()).sort()).toEqual(['blocked', 'failed']);

    for (const name of ['good.rct', 'taken.rct']) rmSync(join(back, name));
    await space.query("insert into code values ('é\tß code, and much too long')");
    await space.run('replay', { id: odd.id });
    space.write('layouts/receipt.yaml', RECEIPT.replace('9(3).99', '9(4).99'));
    await space.run('run');
    expect(held(back)).toMatchObject({
      'odd.rct': 'Haccepted 010004.00\n',
      'taken.rct': 'Haccepted 00001.00\n',
      'vast.rct': 'Haccepted 011000.00\n',
    });
    expect([held(back)['good.rct'], await alerts()]).toEqual([undefined, []]);
    expect((await space.run('show', { id: odd.id })).acknowledgement).toMatchObject({
      name: 'odd.rct',
      status: 'delivered',
      sha256: sha256(readFileSync(join(back, 'odd.rct'))),
    });
    expect(await space.statuses()).toHaveLength(6);
  });

  it("reads a partner's XML about several files, trusting nothing half-written or about other bytes", async () => {
    const space = await outboundWorkspace(
      kind,
      { url: 'outbox' },
      { 'layouts/report.yaml': REPORT, 'interfaces/out.yaml': SEND + READS_XML },
    );
    const pass = async (now) => {
      await space.run('run', { now });
      return [await space.statuses(), await space.alerts()];
    };
    const [early, late] = ['2027-03-02T07:59:00Z', '2027-03-02T08:00:00Z'];
    const ids = await space.queue(
      { '1.txt': 'A\n', '2.txt': 'B\n', '3.txt': 'C\n', '4.txt': 'D\n' },
      { date: '2027-03-01' },
    );
    const report = `<Report>${about('A', 'ACCP')}${about('B', 'RJCT', ['No such branch', 'Late'])}${about('C', 'ACCP', [], sha256('other'))}${about('D', 'PDNG')}</Report>`;
    space.write('outbox/report1.xml', report.slice(0, -9));
    expect(await pass(early)).toEqual([Array(4).fill('delivered'), ['bad-answer']]);

    space.write('outbox/report1.xml', report);
    const statuses = ['acknowledged', 'refused', 'delivered', 'delivered'];
    expect(await pass(late)).toEqual([statuses, ['bad-answer', 'refused', 'unacknowledged', 'unacknowledged']]);
    expect(await space.run('show', { id: ids[1] })).toMatchObject({
      reason: 'No such branch (and 1 more)',
      answer: { name: 'report1.xml', status: 'refused', reasons: ['No such branch', 'Late'], sha256: sha256(report) },
    });

    space.write('outbox/report2.xml', `<Report>${['B', 'C', 'D'].map((ref) => about(ref, 'ACCP')).join('')}</Report>`);
    expect(await pass(late)).toEqual([Array(4).fill('acknowledged'), []]);

    rmSync(join(space.directory, 'outbox'), { recursive: true });
    space.write('outbox', 'any call to this endpoint would fail');
    expect(await space.run('run', { now: late })).toMatchObject({ faults: [], files: [] });
  });
});

it("does not take yesterday's line of a CSV for today's file of the same name", async () => {
  const space = await outboundWorkspace(
    'postgres',
    { url: 'outbox' },
    {
      'layouts/log.yaml':
        'format: delimited\nheader: false\nname: log.csv\nrecords:\n  row:\n    - { name: of }\n    - { name: code, type: integer }\n',
      'interfaces/out.yaml': `${SEND}answers: { layout: log, key: { file.stem: of }, accepted: code = 0, within: 1 hour, settle: 20 milliseconds }`,
    },
  );
  await space.queue({ '1.txt': 'A\n', '2.txt': 'B\n' });
  space.write('outbox/log.csv', '1,0\n2,7\n9,0\n');
  await space.run('run', { now: '2027-03-01T09:00:00Z' });
  rmSync(join(space.directory, 'outbox/1.txt'));
  await space.queue({ '1.txt': 'C\n' });
  await space.run('run', { now: '2027-03-02T09:00:00Z' });
  expect([await space.statuses(), await space.alerts()]).toEqual([
    ['acknowledged', 'refused', 'delivered'],
    ['refused'],
  ]);
  await space.run('run', { now: '2027-03-02T10:00:00Z' });
  expect(await space.alerts()).toEqual(['refused', 'unacknowledged']);
  space.write('outbox/log.csv', '1,0\n');
  await space.run('run', { now: '2027-03-02T11:00:00Z' });
  expect(await space.statuses()).toEqual(['acknowledged', 'refused', 'acknowledged']);
});

it('names the place of each mistake in how a contract answers or is answered', async () => {
  const space = await receiver('duckdb', {
    'interfaces/orders.yaml': RECEIVER.replace('sum(item.amount)', 'item.amount')
      .replace('words:', 'word:')
      .replace('  to: back\n', ''),
    'layouts/note.yaml': 'format: delimited\nname: "{sequence:0}.txt"\nrecords:\n  line:\n    - { name: ref }\n',
    'interfaces/out.yaml': `${SEND.replace('outbox', 'back')}answers:\n  layout: orders\n  key: { file.nam: code }\n  accepted: amount\n`,
  });
  expect((await space.run('lint')).problems.map(({ line, message }) => `${line} ${message}`)).toEqual([
    '5 `to` is missing, and there is no `receive` to say where',
    '10 a file can have many item records; use count, sum, min or max',
    '11 `set` must give `words` a value',
    expect.stringMatching(/^12 the layout has no field `word` here.*words/),
    '2 `match` is missing, and the layout `orders` has no `name`',
    expect.stringMatching(/^4 `file.nam` is not known here.*file.name/),
    '5 expected a flag, but this is a decimal',
  ]);
});
