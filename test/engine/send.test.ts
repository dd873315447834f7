import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openReadyStore } from '../../src/operations/premises/store.ts';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

const SETTINGS = 'time_zone: Europe/London\nendpoints: { out: out }\n';
const NOTES = `{ format: delimited, header: false, name: 'note{sequence:0}.csv', records: { note: [{ name: id, type: integer, sign: none }] } }`;

async function sender(kind, schema, layout, contract) {
  const w = await workspaceWith(kind, {
    'waybill.yaml': SETTINGS,
    'schema/001.sql': schema,
    'layouts/l.yaml': layout,
    'interfaces/i.yaml': contract,
  });
  return {
    ...w,
    send: (now, more = {}) => w.run('send', { interface: 'i', now, ...more }),
    text: ({ name }) => readFileSync(join(w.directory, 'out', name), 'utf8'),
  };
}

describe.each(stores)('sending on %s', (kind) => {
  it('writes every type exactly, in groups under a header that totals them, and a file for each region', async () => {
    const w = await sender(
      kind,
      `create table pay (region text, day date, company text, id uuid, note text, amount numeric(30, 3), small numeric(4, 1),
         paid timestamp, urgent boolean);
       insert into pay values
         ('N', '2027-03-01', 'b', null, 'Zoë, "long enough to be kept apart"', 123456789012345678901.25, -1.5, '2400-01-02 03:04:05', true),
         ('N', '2027-03-01', 'b', '00000000-0000-0000-0000-000000000001', 'another of some length', -0.5, null, null, false),
         ('N', '2027-03-01', 'C', null, '', 1, 999.9, '1969-12-31 23:59:59', null),
         ('S', '2027-03-01', 'b', null, null, 2, null, null, null),
         ('S', '2027-03-02', 'b', null, null, 3, null, null, null);`,
      `format: delimited
name: '{region}_{day:yyyyMMdd}_{sequence:00}.csv'
structure: head (batch line*)* foot
records:
  head: [{ is: H }, { name: run, type: integer }, { name: total, type: decimal, precision: 30, scale: 2, equals: sum(line.amount) }]
  batch: [{ is: B }, { name: company }]
  line:
    - { is: L }
    - { name: id, optional: true }
    - { name: note, optional: true }
    - { name: amount, type: decimal, precision: 30, scale: 2 }
    - { name: small, type: decimal, scale: 2, optional: true }
    - { name: paid, type: timestamp, optional: true }
    - { name: urgent, type: flag, optional: true }
  foot: [{ is: F }, { name: records, type: integer, equals: count(*) }]`,
      `first: { date: 2027-03-01, sequence: 7 }
send:
  to: out
  layout: l
  daily: { date: day }
  sequence: running
  from: pay
  per: [region]
  group: company
  records:
    head: { set: { run: file.sequence } }
    line: { from: pay, on: [region, day, company], order: amount desc }`,
    );
    const { files } = await w.send('2027-03-03T00:00:00Z');
    expect(files.map(({ name }) => name)).toEqual(['N_20270301_07.csv', 'S_20270301_08.csv', 'S_20270302_09.csv']);
    expect(w.text(files[0]).split(/\r?\n/)).toEqual([
      'H,7,123456789012345678901.75',
      'B,C',
      'L,,,1.00,999.90,1969-12-31T23:59:59,',
      'B,b',
      'L,,"Zoë, ""long enough to be kept apart""",123456789012345678901.25,-1.50,2400-01-02T03:04:05,Y',
      'L,00000000-0000-0000-0000-000000000001,another of some length,-0.50,,,N',
      'F,7',
      '',
    ]);
    await w.query(`update pay set amount = 3.005 where amount = 3`);
    await expect(w.send('2027-03-03T00:00:00Z', { date: '2027-03-02' })).rejects.toThrow(
      /amount has too many decimals/,
    );
  });

  it('streams a large table in order, names a bad row, and is written while others hold the ids', async () => {
    const w = await sender(
      kind,
      `create table big (id integer primary key, note text);
       insert into big select n, case when n % 7 > 0 then 'né' || n end from generate_series(1, 20000) s (n);
       update big set note = repeat('x', 251) where id = 5000;`,
      `{ format: fixed, name: 'big{sequence:0}.txt', records: { row: [{ name: id, picture: 9(5) }, { name: note, width: 250, optional: true }] } }`,
      'send: { to: out, layout: l, from: big, order: id desc, daily: {} }',
    );
    expect((await w.send('2027-03-02T01:00:00Z')).faults[0].message).toMatch(/big 5000: note/);
    await w.query(`update big set note = 'né5000' where id = 5000`);

    let sending: Promise<unknown>;
    await w.inContext({}, async (context) =>
      (await openReadyStore(context)).transaction(async (transaction) => {
        await transaction.lock('counter');
        await new Promise((onProgress) => {
          sending = w.send('2027-03-02T01:00:00Z', { date: '2027-03-01', onProgress });
        });
      }),
    );
    const line = (id) => `${String(id).padStart(5, '0')}${id % 7 ? `né${id}`.padEnd(249) : ' '.repeat(250)}\n`;
    const expected = Array.from({ length: 20_000 }, (_, at) => line(20_000 - at)).join('');
    expect(w.text((await sending).files[0]) === expected).toBe(true);
  });

  it('deletes what it has sent, holds what a rule withholds, and refuses marks that leave a row due', async () => {
    const outbox = (then) => `send:
  { to: out, layout: l, from: note, key: id, where: id < 50, per: row, about: { topic: topic }, then: [${then}],
    rules: [{ field: topic, in: topic.name, when: id <> 3 }] }`;
    const w = await sender(
      kind,
      `create table note (id integer, topic text); insert into note values (1, 'a'), (2, 'b'), (3, 'b'), (4, 'a'), (5, 'c');
       create table topic (name text); insert into topic values ('a');`,
      NOTES,
      outbox(`{ set: { topic: topic } }`),
    );
    expect((await w.send()).faults[0].message).toMatch(/note \d is still due after the `then` of i/);
    w.write('interfaces/i.yaml', outbox('{ delete: true }'));
    const { files, unsent } = await w.send();
    expect(files.map((file) => `${file.name} ${w.text(file).trim()}`)).toEqual(['note1.csv 1', 'note2.csv 4']);
    expect(unsent.map(({ message }) => message)).toEqual([
      'The i message for note 2 is held, with any later ones about it: topic b is not in topic',
      'The i message for note 5 is held, with any later ones about it: topic c is not in topic',
    ]);
    expect(await w.rows('select id from note order by 1')).toEqual([[2], [3], [5]]);
  });
});

it('finishes a type over several batches, past rows that are held, before it begins the next', async () => {
  const w = await sender(
    'duckdb',
    `create table note (id integer primary key, state integer); insert into note select n, 0 from range(-30, 2600) t (n);`,
    NOTES,
    `send:
  { to: out, layout: l, from: note, per: row, then: [{ set: { state: state + 1 } }],
    messages: [{ name: first, where: state = 0 }, { name: second, where: state = 1 and id < 2 }] }`,
  );
  const { files, unsent } = await w.send(undefined, { dryRun: true });
  expect(files.map(({ kind }) => kind)).toEqual([...Array(2600).fill('first'), 'second', 'second']);
  expect([files.at(-1).name, unsent.length]).toEqual(['note2602.csv', 21]);
});

it('makes an extract at 01:30 once on each day that the clocks change, and waits until its source is ready', async () => {
  const contract = (first, ready) =>
    `first: ${first}\nsend: { to: out, layout: l, from: note, sequence: running, daily: { at: '01:30', ready: ${ready} } }`;
  const w = await sender(
    'duckdb',
    `create table note (id integer); insert into note values (1); create table closed (day date); insert into closed values ('2027-03-28');`,
    NOTES,
    contract('2027-03-28', 'count(closed.day) filter (where closed.day = file.business_date) > 0'),
  );
  async function made(date, ...times) {
    const counts = [];
    for (const time of times) counts.push((await w.send(`${date}T${time}:00Z`)).files.length);
    return counts;
  }
  expect(await made('2027-03-28', '00:30', '01:29', '01:30', '02:30')).toEqual([0, 0, 1, 0]);
  expect(await w.send('2027-03-29T12:00:00Z')).toMatchObject({ files: [], waiting: ['2027-03-29'], outcome: 'well' });
  await expect(w.send('2027-03-29T12:00:00Z', { date: '2027-03-29' })).rejects.toThrow('not ready for 2027-03-29');
  w.write('interfaces/i.yaml', contract('2027-10-31', `{ sql: 'select true from closed where day = $1' }`));
  await w.query(`insert into closed values ('2027-10-31')`);
  expect(await made('2027-10-31', '00:29', '00:30', '01:30', '02:30')).toEqual([0, 1, 0, 0]);
});

it("names a contract's mistakes, with their lines", async () => {
  const w = await sender(
    'duckdb',
    'create table note (id integer, topic text, day date); create table tag (name text);',
    NOTES,
    '',
  );
  const mistakes = {
    'from: note': /needs a `then`/,
    'from: notes, daily: {}': /no table `notes`/,
    'from: tag, daily: {}': /nothing gives `note.id`/,
    'from: note, daily: {}, records: { nose: }': /`nose` is not a record type.*note/,
    'from: note, daily: {}, records: { note: { set: { id: day } } }': /`id` is an integer, and `day` is a date/,
    'from: note, daily: {}, group: topic, records: { note: { set: { id: id } } }': /in neither `group` nor `sum`/,
    'from: note, daily: {}, file_name: { sequence: id }': /whole file, so it must be in `per`/,
    'from: note, daily: { date: topic }': /note.topic is not a date/,
    'from: note, daily: {}, per: row, rules: [{ check: id > 0 }]': /no file to be recorded with/,
    'from: note, daily: {}, sum: topic': /not an exact number/,
    'from: note, then: [{ delete: true }], after: { load: id }': /no message is `about` a load/,
  };
  for (const [keys, message] of Object.entries(mistakes)) {
    w.write('interfaces/i.yaml', `\nsend: { to: out, layout: l, ${keys} }`);
    const said = await w.send().then(({ faults }) => faults[0]?.message, String);
    expect(said, keys).toMatch(message);
    expect(said, keys).toMatch(/i\.yaml:2:\d+/);
  }
});

it('refuses to back out a file whose rows are in a day that was sent', async () => {
  const w = await sender(
    'postgres',
    'create table note (id integer, day date, _file_id bigint);',
    NOTES,
    'send: { to: out, layout: l, from: note, sequence: running, daily: { date: day } }',
  );
  w.write(
    'interfaces/in.yaml',
    `{ layout: l, load: [{ from: note, into: note, set: { day: date '2027-03-01' + file.sequence } }] }`,
  );
  await w.load('in', { 'note0.csv': '1\n', 'note1.csv': '2\n' });
  await w.send('2027-03-02T00:00:00Z');
  await expect(w.run('backout', { id: 1, reason: 'a test' })).rejects.toThrow(
    'file 3 (note1.csv) has sent its rows on',
  );
  expect((await w.run('backout', { id: 2, reason: 'a test' })).files[0].status).toBe('backed-out');
});
