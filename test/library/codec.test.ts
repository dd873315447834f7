import { createReadStream, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ContractFailure, compileLayout, loadLayout, Rejected } from '../../src/library/index.ts';
import { folderWith, root } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';
import { samples } from './samples.ts';

const payments = loadLayout(join(root, 'template/layouts/payments.yaml'));
const name = 'payments_20270301.txt';
const payment = (amount, due = '20270302') => `P00492511${'Ash Lane Bakery'.padEnd(20)}${due}${amount}\n`;
const good = Buffer.from(`H20270301\n${payment('0000012.50')}T000001000000012.50\n`);
const row = { _record: 'payment', account: '00492511', payee: 'Ash Lane Bakery', due: '2027-03-02', amount: '12.50' };
const header = { _record: 'header', day: '2027-03-01' };
const records = [
  { ...header, _line: 1 },
  { ...row, _line: 2 },
  { _record: 'trailer', _line: 3, payments: 1, total: '12.50' },
];
const failureOf = (work) =>
  work.then(
    () => expect.unreachable('it did not fail'),
    (error) => error,
  );

test('every kind of input gives the same records', async () => {
  const path = join(folderWith({ [name]: good }), name);
  const byBytes = [...good].map((byte) => Uint8Array.of(byte));
  const inputs = [
    good,
    Uint8Array.from(good).buffer,
    new Blob([good]),
    new Response(good).body,
    byBytes,
    Readable.from(byBytes),
  ];
  for (const input of inputs) expect(await payments.read(input, { name }).toArray()).toStrictEqual(records);
  for (const named of [path, new URL(`file://${path}`), new File([good], name), createReadStream(path)]) {
    const seen = [];
    for await (const record of payments.read(named)) seen.push(record);
    expect(seen).toStrictEqual(records);
  }
  await expect(payments.read(createReadStream(path, 'utf8')).toArray()).rejects.toThrow(
    'must give bytes, not a string',
  );
  expect(() => payments.read(good)).toThrow("read the file's name");
  expect(() => payments.read(good.toString())).toThrow('a string is a path');

  const stream = Readable.from([good, ...Array(50).fill(Buffer.alloc(1 << 16, 10))]);
  for await (const _ of payments.read(stream, { name })) break;
  expect(stream.destroyed).toBe(true);
});

test("each shipped sample gives convert's rows, as objects and as columns, and is written back", async () => {
  const { run, output } = await workspaceWith('duckdb');
  for (const { contract, file } of samples) {
    const layout = loadLayout(contract);
    const read = await layout.read(file).toArray();
    await run('convert', { contract, file, to: 'jsonl' });
    expect(read).toEqual(
      output()
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    );

    for await (const { _record, count, lines, columns } of layout.read(file).columns()) {
      const own = read.filter((record) => record._record === _record);
      expect([count, lines]).toEqual([own.length, own.map(({ _line }) => _line)]);
      for (const [key, values] of Object.entries(columns)) expect(values).toEqual(own.map((each) => each[key] ?? null));
    }

    const fileName = file.split('/').at(-1);
    const { bytes } = await layout.encode(read, { name: fileName });
    // BAI2's counts are of lines, and continuations are joined when it is written.
    const unplaced = (all) => all.map(({ _line, record_count, ...fields }) => fields);
    expect(unplaced(await layout.read(bytes, { name: fileName }).toArray())).toEqual(unplaced(read));
  }
});

test('bad data throws, whichever way it is read, and no bad record is handed over', async () => {
  const bad = Buffer.from(
    `H20270301\n${payment('00000x2.50')}${payment('0000001.00', '20270230')}T000002000000013.50\n`,
  );
  const seen = [];
  const drain = async (pieces) => {
    for await (const piece of pieces) seen.push(piece);
  };
  const ways = [
    (r) => r.toArray(),
    (r) => r.forEach((x) => void seen.push(x)),
    drain,
    (r) => drain(r.batches()),
    (r) => drain(r.columns()),
  ];
  for (const way of ways) {
    const error = await failureOf(way(payments.read(bad, { name })));
    expect(error).toBeInstanceOf(Rejected);
    expect(error.verdict.findings).toMatchObject([
      { line: 2, field: 'amount', code: 'bad-number' },
      { line: 3, field: 'due', code: 'bad-date' },
    ]);
    expect(error.message).toMatch(/^payments_20270301.txt is rejected, with 2 errors:\n {2}line 2: /);
  }
  expect(seen).toEqual([]);
  expect(await payments.check(bad, { name })).toMatchObject({ status: 'rejected', errors: 2 });

  const long = Buffer.from(`H20270301\n${payment('0000001.00').repeat(60_000)}T060000000000000.01\n`);
  const reading = payments.read(long, { name });
  expect(() => reading.verdict).toThrow('no verdict until');
  expect((await failureOf(reading.forEach(() => {}))).verdict.findings).toMatchObject([
    { code: 'total', line: 60_002 },
  ]);
  await expect(reading.toArray()).rejects.toThrow('can be used once');
});

test('with onError a reading goes on without the bad records and their children, unless the file is broken', async () => {
  const layout = compileLayout({
    format: 'delimited',
    structure: '(order line*)+ end',
    records: {
      order: [{ is: 'O' }, { name: 'id', type: 'integer' }],
      line: [{ is: 'L' }, { name: 'quantity', type: 'integer' }],
      end: [{ is: 'E' }],
    },
  });
  const heard = [];
  const onError = ({ line, code }) => heard.push(`${line} ${code}`);
  const reading = layout.read(Buffer.from('O,x\nL,1\nO,2\nL,\nL,90071992547409931\nE\n'), { onError });
  expect(await reading.toArray()).toEqual([
    { _record: 'order', _line: 3, id: 2 },
    { _record: 'line', _line: 5, quantity: 90071992547409931n },
    { _record: 'end', _line: 6 },
  ]);
  expect(heard).toEqual(['1 bad-number', '4 required']);
  expect(reading.verdict).toMatchObject({ status: 'rejected', skipped: 3 });
  await expect(layout.read(Buffer.from('O,1\nL,1\n'), { onError }).toArray()).rejects.toBeInstanceOf(Rejected);
  expect(String((await layout.encode([{ _record: 'order', id: 90071992547409931n }])).bytes)).toMatch(
    /^O,90071992547409931\r?\nE/,
  );
});

test('a file is written whole, with its totals and name, or not at all', async () => {
  const folder = folderWith();
  async function* rows() {
    yield* [header, row];
  }
  expect(await payments.write(rows(), folder)).toMatchObject({ name, path: join(folder, name), status: 'accepted' });
  expect(readFileSync(join(folder, name))).toEqual(good);
  await expect(payments.write([header, row], folder)).rejects.toThrow('already exists');

  const [node, web] = [new PassThrough(), new TransformStream()];
  const arrived = Promise.all([buffer(node), buffer(web.readable)]);
  await Promise.all([payments.write(rows(), node), payments.write(rows(), web.writable)]);
  expect(await arrived).toEqual([good, good]);

  const wrong = [header, { ...row, amount: '1.005' }];
  const error = await failureOf(payments.write(wrong, join(folder, 'bad.txt')));
  expect(error.verdict.findings).toMatchObject([{ line: 2, field: 'amount', code: 'too-many-decimals' }]);
  expect([existsSync(join(folder, 'bad.txt')), readdirSync(folder)]).toEqual([false, [name]]);
  const refused = new PassThrough();
  await Promise.all(
    [payments.write(wrong, refused), buffer(refused)].map((work) => expect(work).rejects.toThrow('rejected')),
  );

  for (const amount of [0.1 + 0.2, Number.NaN, 2 ** 60])
    await expect(payments.encode([header, { ...row, amount }])).rejects.toThrow(
      'record 2: `amount` is not a safe integer',
    );
  await expect(payments.encode([{ ...header, day: new Date() }])).rejects.toThrow('is a Date');
  await expect(payments.encode([header, { ...row, payer: 'x' }])).rejects.toThrow('no field "payer"');
});

test('a mistake in a layout has its place, and text can extend a built-in format', async () => {
  expect(() => compileLayout('format: fixed\nrecords:\n  a: [{ name: b, widht: 2 }]')).toThrow(ContractFailure);
  expect(() => compileLayout('format: fixed\nrecords:\n  a: [{ name: b, widht: 2 }]')).toThrow(/^layout:3:18: /);
  expect(() => loadLayout('nahca')).toThrow('did you mean `nacha`');
  const verdict = await compileLayout('extends: nacha').check(join(root, 'formats/samples/nacha.ach'));
  expect(verdict.status).toBe('accepted');
});

test('any values that are written are read back as they were given', async () => {
  const fields = [
    { name: 'words', trim: false },
    { name: 'whole', type: 'integer' },
    { name: 'money', type: 'decimal', scale: 2, precision: 24 },
    { name: 'day', type: 'date' },
    { name: 'clock', type: 'time' },
    { name: 'stamp', type: 'timestamp' },
  ];
  const layout = compileLayout({
    format: 'delimited',
    defaults: { all: { optional: true } },
    records: { row: fields },
  });
  const instant = fc.date({ min: new Date('1000-01-01'), max: new Date('2300-01-01'), noInvalidDate: true });
  const iso = instant.map((date) => date.toISOString().replace(/\.?0*Z$/, ''));
  const digits = fc.stringMatching(/^-?[1-9]\d{0,17}$/, { size: 'max' });
  const values = {
    words: fc.stringMatching(/^x[a-z ",]{0,30}[é€😀]?x$/u, { size: 'max' }),
    whole: digits.map((text) => (Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text))),
    money: fc.oneof(
      digits.map((text) => `${text}.50`),
      fc.constantFrom('0.00', '-0.07'),
    ),
    day: iso.map((text) => text.slice(0, 10)),
    clock: iso.map((text) => text.slice(11)),
    stamp: iso,
  };
  const orNull = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, fc.option(value)]));
  const given = fc.sample(fc.record({ ...orNull, whole: values.whole }), { seed: 1, numRuns: 1000 });
  const read = await layout.read((await layout.encode(given)).bytes).toArray();
  expect(read.map(({ _record, _line, ...own }) => own)).toEqual(given);
});
