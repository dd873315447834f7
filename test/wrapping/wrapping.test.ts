import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { collecting, minutesOn, miscounted, payments } from '../collect/support.ts';
import { quickStores } from '../support/stores.ts';
import { folderWith, root } from '../support/waybill.ts';
import { marks } from '../support/workspace.ts';
import { PASSPHRASE, startGpg, tool } from './gpg.ts';

let keyring: ReturnType<typeof startGpg>;
beforeAll(() => {
  keyring = startGpg();
});
afterAll(() => keyring.close());

const gpg = (words, input?) => keyring.gpg(words, input);
const gzip = (bytes) => tool('gzip', ['-c'], bytes);
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const ours = { key: '${file:keys/ours.key}', passphrase: '${file:keys/passphrase}' };
const partner = '${file:keys/partner.asc}';

function zip(files, ...options) {
  const folder = folderWith(files);
  tool('zip', ['-q', '-r', ...options, 'all.zip', ...Object.keys(files)], undefined, folder);
  return readFileSync(join(folder, 'all.zip'));
}

/** With one bit changed, counting from the end if `at` is negative. */
function flipped(bytes, at) {
  const copy = Buffer.from(bytes);
  copy[(at + copy.length) % copy.length] ^= 1;
  return copy;
}

/** What `check` says of each file, by name: `accepted`, or its findings' codes. */
async function verdicts(w, files, contract = 'pay') {
  const paths = Object.entries(files).map(([name, bytes]) => w.write(`checked/${name}`, bytes));
  const checked = (await w.run('check', { contract, files: paths })).files;
  return Object.fromEntries(
    checked.map(({ name, findings }) => [name, findings.map(({ code }) => code).join() || 'accepted']),
  );
}

describe('checking a wrapped file', () => {
  it('looks inside gzip and zip, and refuses what is damaged or too large', async () => {
    const w = await collecting('duckdb');
    const [sample] = readdirSync(join(root, 'formats/samples')).filter((name) => name.startsWith('nem12'));
    const meters = readFileSync(join(root, 'formats/samples', sample));
    expect(await verdicts(w, { 'x.gz': gzip(meters), 'y.ZIP': zip({ 'm.csv': meters }) }, 'nem12')).toEqual({
      x: 'accepted',
      'm.csv': 'accepted',
    });

    w.contract({}, { unwrap: { max_size: '1 MiB', max_files: 5, ignore: '*.pdf' } });
    const good = payments(1, 2);
    const stored = zip({ 'pay_1.txt': good }, '-0');
    const several = { 'a/pay_a.txt': good, 'pay_b.txt.gz': gzip(miscounted(1)), '__MACOSX/._x': '', 'notes.pdf': '' };
    let deep = good;
    for (let layer = 0; layer < 6; layer++) deep = gzip(deep);
    expect(
      await verdicts(w, {
        'several.zip': zip(several),
        'pay_two.txt.gz': Buffer.concat([gzip(good.slice(0, 9)), gzip(good.slice(9))]),
        'pay_padded.txt.gz': Buffer.concat([gzip(good), Buffer.alloc(200_000)]),
        'gap.gz': Buffer.concat([gzip(good), Buffer.alloc(4), gzip(good)]),
        'crc.gz': flipped(gzip(good), -6),
        'cut.gz': gzip(good).subarray(0, -3),
        'text.gz': good,
        'crc.zip': flipped(stored, stored.indexOf('PAY0001') + 6),
        'cut.zip': stored.subarray(0, -30),
        'steers.zip': Buffer.from(stored.toString('latin1').replaceAll('pay_1.txt', '../../x.y'), 'latin1'),
        'locked.zip': zip({ 'pay_1.txt': good }, '-P', 'secret'),
        'hollow.zip': zip({ 'notes.pdf': '' }),
        'large.gz': gzip(Buffer.alloc(2 << 20)),
        'large.zip': zip({ a: Buffer.alloc(600_000), b: Buffer.alloc(600_000) }),
        'many.zip': zip(Object.fromEntries([...'abcdef'].map((name) => [name, '']))),
        'deep.gz.gz.gz.gz.gz.gz': deep,
      }),
    ).toEqual({
      'pay_a.txt': 'accepted',
      'pay_b.txt': 'total',
      'pay_two.txt': 'accepted',
      'pay_padded.txt': 'accepted',
      'gap.gz': 'wrapping',
      'crc.gz': 'wrapping',
      'cut.gz': 'wrapping',
      'text.gz': 'wrapping',
      'crc.zip': 'wrapping',
      'cut.zip': 'wrapping',
      'steers.zip': 'wrapping',
      'locked.zip': 'encryption',
      'hollow.zip': 'empty-file',
      'large.gz': 'too-long',
      'large.zip': 'too-long',
      'many.zip': 'too-long',
      'deep.gz.gz.gz.gz.gz.gz': 'too-long',
    });
  });

  it('loses no file of a zip whose count is wrong, and reads a name that is UTF-8 unannounced', async () => {
    const w = await collecting('duckdb');
    const both = { 'pay_a.txt': payments(1), 'pay_b.txt': payments(2) };
    const undercounted = zip(both);
    undercounted[undercounted.length - 12] = 1;
    const stored = (name) => zip({ [name]: payments(1) }, '-0');
    const commented = Buffer.concat([stored('pay_e.txt').subarray(0, -2), Buffer.from([3, 0]), Buffer.from('é!')]);
    expect(
      await verdicts(w, {
        'count.zip': undercounted,
        'joined.zip': Buffer.concat([stored('pay_c.txt'), stored('pay_d.txt')]),
        'commented.zip': commented,
        'wide.zip': zip({ 'pay_f.txt': payments(1) }, '-fz'),
        'mac.zip': Buffer.from(stored('pay_XX.txt').toString('latin1').replaceAll('_XX', '_\xc3\xa9'), 'latin1'),
      }),
    ).toEqual({
      'count.zip': 'wrapping',
      'joined.zip': 'wrapping',
      'pay_e.txt': 'accepted',
      'pay_f.txt': 'accepted',
      'pay_é.txt': 'accepted',
    });
    const files = [w.write('b.zip', zip({ 'pay_a.txt': 'x'.repeat(999) }, '-Z', 'bzip2'))];
    const [{ findings }] = (await w.run('check', { contract: 'pay', files })).files;
    expect(findings[0].message).toContain('is compressed by method 12; ask for plain deflate');
  });

  it('accepts no file of two OpenPGP messages, and tries each key of a file of keys', async () => {
    const w = await collecting('duckdb', { ...keyring.files, 'keys/ours.key': gpg('--armor --export-secret-keys') });
    w.contract({}, { unwrap: { decrypt: ours } });
    const seal = (words) => gpg(`-e -r ${words}`, payments(1));
    const twice = (bytes, gap = 0) => Buffer.concat([bytes, Buffer.alloc(gap, '\n'), bytes]);
    expect(
      await verdicts(w, {
        'pay_a.txt.pgp': seal('stranger'),
        'binary.pgp': twice(seal('ours')),
        'near.asc': twice(seal('ours --armor')),
        'far.asc': twice(seal('ours --armor'), 200_000),
      }),
    ).toEqual({ 'pay_a.txt': 'accepted', 'binary.pgp': 'wrapping', 'near.asc': 'wrapping', 'far.asc': 'wrapping' });
  });

  it("allows for a signer's clock that is ahead, and takes a short-lived signature until it expires", async () => {
    const hoursOn = (hours) => `--faked-system-time ${Math.floor(Date.now() / 1000) + hours * 3600}`;
    gpg(`${hoursOn(-9)} --quick-generate-key elder future-default default never`);
    const w = await collecting('duckdb', { 'keys/partner.asc': gpg('--armor --export elder') });
    w.contract({}, { unwrap: { signed_by: partner } });
    const signed = (hours) => gpg(`${hoursOn(hours)} --default-sig-expire seconds=7200 -u elder -s`, payments(1));
    expect(
      await verdicts(w, {
        'old.pgp': signed(-3),
        'pay_a.txt.pgp': signed(0),
        'pay_b.txt.pgp': signed(23),
        'far.pgp': signed(25),
      }),
    ).toEqual({ 'old.pgp': 'signature', 'pay_a.txt': 'accepted', 'pay_b.txt': 'accepted', 'far.pgp': 'signature' });
  });

  it('`try` looks inside it as `load` does, and passes over its sidecar', async () => {
    const w = await collecting('postgres');
    w.contract({}, { unwrap: { checksum: '{name}.sha256' } });
    const both = zip({ 'pay_a.txt': payments(1), 'pay_b.txt': miscounted(1) });
    const files = [w.write('both.zip', both), w.write('both.zip.sha256', sha256(both))];
    const tried = (await w.run('try', { interface: 'pay', files })).files;
    expect(tried.map((file) => [file.name, file.status, marks(file)])).toEqual([
      ['pay_a.txt', 'accepted', []],
      ['pay_b.txt', 'rejected', ['3 total']],
    ]);
    expect(await w.statuses()).toEqual([]);
  });

  it("opens and verifies gpg's messages, and accepts none that was changed", async () => {
    const w = await collecting('duckdb', keyring.files);
    const good = payments(1, 2);
    const seal = (words) => gpg(`--local-user ${words}`, good);
    w.contract({}, { unwrap: { decrypt: ours, signed_by: partner } });
    const sealed = seal('partner -r ours -se');
    expect(
      await verdicts(w, {
        'pay_a.txt.gpg': sealed,
        'pay_b.txt.asc': seal('partner -r stranger -r ours -se --armor --compress-algo bzip2'),
        'pay_c.txt': seal('partner --hidden-recipient ours -se -z 0'),
        'pay_d.txt.gz.pgp': gpg('--local-user partner -r ours -se', gzip(good)),
        'pay_e.txt': good,
        'pay_f.txt.pgp': seal('partner -r ours -e'),
        'pay_g.txt.pgp': seal('stranger -r ours -se'),
        'pay_h.txt.pgp': seal('partner -r stranger -se'),
        'pay_i.txt.pgp': seal('partner -s'),
        'pay_j.txt.pgp': good,
      }),
    ).toEqual({
      'pay_a.txt': 'accepted',
      'pay_b.txt': 'accepted',
      'pay_c.txt': 'accepted',
      'pay_d.txt': 'accepted',
      'pay_e.txt': 'encryption',
      'pay_f.txt.pgp': 'signature',
      'pay_g.txt.pgp': 'signature',
      'pay_h.txt.pgp': 'encryption',
      'pay_i.txt.pgp': 'encryption',
      'pay_j.txt.pgp': 'wrapping',
    });
    const places = Array.from({ length: 12 }, (_, step) => 20 + Math.floor((step * (sealed.length - 21)) / 11));
    const damaged = places.flatMap((at) => [
      [`pay_flip${at}.txt.pgp`, flipped(sealed, at)],
      [`pay_cut${at}.txt.pgp`, sealed.subarray(0, at)],
    ]);
    expect(Object.values(await verdicts(w, Object.fromEntries(damaged)))).not.toContain('accepted');

    w.contract({}, { unwrap: { signed_by: partner } });
    const signed = seal('partner -s -z 0');
    const forged = flipped(signed, signed.indexOf('PAY0002') + 6);
    const clear = seal('partner --clearsign');
    expect(await verdicts(w, { 'pay_a.txt.pgp': signed, 'b.pgp': forged, 'c.asc': clear })).toEqual({
      'pay_a.txt': 'accepted',
      'b.pgp': 'signature',
      'c.asc': 'signature',
    });

    w.contract({}, { unwrap: { decrypt: { ...ours, passphrase: partner } } });
    await expect(verdicts(w, { 'pay_a.txt.gpg': sealed })).rejects.toThrow(
      '`unwrap.decrypt.passphrase`: it does not unlock',
    );
    w.contract({}, { unwrap: { decrypt: { ...ours, passphrase: 'written out' } } });
    await expect(verdicts(w, { a: '' })).rejects.toThrow('a secret is not written in a contract');
  });
});

describe.each(quickStores)('wrapped files, on %s', (kind) => {
  it('are archived as they came, and loaded, known again, repaired and exported as what they hold', async () => {
    const w = await collecting(kind, keyring.files);
    const rules = [{ field: 'payment.amount', check: 'amount <> 13' }];
    const strict = { identity: 'file.name', reject: 'payment', unwrap: { decrypt: ours, signed_by: partner } };
    w.contract({ match: '*.pgp', accepted: 'delete' }, { ...strict, rules });
    const seal = (bytes, signer = 'partner') => gpg(`--local-user ${signer} -r ours -se`, bytes);
    const day = seal(zip({ 'pay_a.txt': payments(1), 'pay_b.txt': payments(2, 13) }));
    w.put('day.zip.pgp', day);
    w.put('pay_c.txt.pgp', seal(payments(3), 'stranger'));
    w.put('rest.zip.pgp', seal(zip({ 'pay_d.txt': payments(4), 'pay_e.txt': payments(5) }), 'stranger'));
    const { files } = await w.run('run');
    expect(
      files.map((file) => [file.name, file.status, file.wrapped_as, file.sha256 === sha256(day), ...marks(file)]),
    ).toEqual([
      ['pay_a.txt', 'accepted', 'day.zip.pgp', true],
      ['pay_b.txt', 'partial', 'day.zip.pgp', true, '3 check'],
      ['pay_c.txt.pgp', 'rejected', null, false, 'file signature'],
      ['rest.zip.pgp', 'rejected', null, false, 'file signature'],
    ]);
    expect([await w.pass(), w.names(), await w.amounts()]).toEqual([[], ['pay_c.txt.pgp', 'rest.zip.pgp'], [1, 2]]);
    await w.run('export', { id: 2 });
    expect(w.output()).toBe('HDR\nPAY0013\nTRL0002\n');
    expect((await w.loadOne('pay', 'pay_a.txt.gpg', seal(payments(1)))).status).toBe('duplicate');

    const unwrap = { decrypt: ours, signed_by: [partner, '${file:keys/stranger.asc}'] };
    w.contract({ match: '*.pgp' }, { ...strict, unwrap });
    for (const id of [2, 3, 4, 4]) await w.run('replay', { id, reason: 'their new key' });
    await w.run('backout', { id: 1, reason: 'sent in error' });
    expect([await w.statuses(), await w.amounts()]).toEqual([
      ['backed-out', 'accepted', 'accepted', 'superseded', 'duplicate', 'accepted', 'accepted'],
      [2, 3, 4, 5, 13],
    ]);
  });

  it('wait for their sidecars, and load only if those hold; a zip that was stopped is taken up where it was left', async () => {
    const w = await collecting(kind, keyring.files);
    w.contract(
      {},
      { unwrap: { signed_by: [partner, '${file:keys/ours.asc}'], signature: '{name}.asc', checksum: '{name}.sha256' } },
    );
    const send = (name, bytes, { signed = bytes, summed = bytes, options = '' } = {}) => {
      w.put(name, bytes);
      w.put(`${name}.asc`, gpg(`--local-user partner --detach-sign${options}`, signed));
      if (summed) w.put(`${name}.sha256`, `${sha256(summed).toUpperCase()} *${name}\r\n`);
    };
    send('pay_a.txt', payments(1), { options: ' --armor --local-user ours --local-user stranger' });
    send('pay_b.txt.gz', gzip(payments(2)));
    send('pay_c.txt', payments(3), { signed: payments(9) });
    send('pay_d.txt', payments(4), { summed: payments(9) });
    send('pay_e.txt', payments(5), { summed: null });
    const codes = async (options?) =>
      (await w.run('run', options)).files.map((file) => [file.name, ...marks(file)].join(' '));
    expect(await codes()).toEqual(['pay_a.txt', 'pay_b.txt', 'pay_c.txt file signature', 'pay_d.txt file checksum']);
    expect([await codes(minutesOn(16)), await codes(minutesOn(17))]).toEqual([['pay_e.txt file checksum'], []]);
    w.put('pay_d.txt.sha256', sha256(payments(4)));
    expect([await codes(minutesOn(18)), await w.amounts()]).toEqual([['pay_d.txt'], [1, 2, 4]]);

    w.contract({ match: '*.zip', accepted: 'delete' });
    w.put('two.zip', zip({ 'pay_f.txt': payments(6), 'pay_g.txt': payments(7) }));
    // The store fails for the second file alone, as if the process had died between the two.
    const [[next]] = await w.rows(`select value + 2 from waybill.counter where name = 'file'`);
    await w.query(`update waybill.file set id = ${next} where id = 3`);
    expect([(await w.run('run')).faults.length, w.names().includes('two.zip')]).toEqual([1, true]);
    expect([await w.pass(), await w.amounts(), w.names().includes('two.zip')]).toEqual([
      ['pay_g.txt accepted'],
      [1, 2, 4, 6, 7],
      false,
    ]);
  });

  it("are sent so that the partner's tools open them, and are loaded and acknowledged by Waybill itself", async () => {
    const w = await collecting(kind, keyring.files, 'polfs-sapads');
    const edit = (name, change) => {
      const path = `interfaces/${name}.yaml`;
      const original = readFileSync(join(root, 'examples/polfs-sapads', path), 'utf8');
      w.write(path, change(original));
    };
    const wrapIn = (wrap) =>
      edit('polfs-payments', (text) => text.replace('send:\n', `send:\n  wrap: ${JSON.stringify(wrap)}\n`));
    const now = '2027-03-02T01:00:00Z';
    const send = async (wrap, more = {}) => {
      wrapIn(wrap);
      return w.run('send', { interface: 'polfs-payments', date: '2027-03-01', now, ...more });
    };
    const exchange = join(w.directory, 'exchange');
    const sent = (name) => readFileSync(join(exchange, name));
    const plain = (number) =>
      `PAYHRPOLFS20270302pf2027030100${number}.pay\nPAYCR2027030100492549251034      00000000012.50\nPAYTR0000000003\n`;
    await w.query(`insert into polfs_transaction values ('2027-03-01', '004925', 4925, 12.5)`);

    const sealed = {
      compress: 'gzip',
      encrypt_to: [partner, '${file:keys/ours.asc}'],
      sign: ours,
      checksum: '{name}.sha256',
    };
    const rehearsed = await send(sealed, { dryRun: true });
    expect(rehearsed.files[0].wrapped_as).toBe('pf20270301001.pay.gz.pgp');
    expect(JSON.stringify(await send(sealed))).not.toContain(PASSPHRASE);
    tool('sha256sum', ['--check', 'pf20270301001.pay.gz.pgp.sha256'], undefined, exchange);
    const opened = gpg(`--decrypt --status-file ${w.directory}/status`, sent('pf20270301001.pay.gz.pgp'));
    expect(readFileSync(join(w.directory, 'status'), 'utf8')).toMatch(/GOODSIG \w+ ours/);
    expect(String(tool('gzip', ['-dc'], opened))).toBe(plain(1));

    const unwrap = { decrypt: ours, signed_by: '${file:keys/ours.asc}', checksum: '{name}.sha256' };
    edit(
      'sapads-payments',
      (text) =>
        `${text.replace('{ from: polfs }', '{ from: polfs, settle: 0 seconds }')}\nunwrap: ${JSON.stringify(unwrap)}\n`,
    );
    await w.pass({ now });
    expect([await w.statuses(), await w.alerts()]).toEqual([['acknowledged', 'delivered', 'accepted'], []]);

    await send({ compress: 'zip', sign: ours, signature: '{name}.sig' });
    expect(String(tool('unzip', ['-p', join(exchange, 'pf20270301002.pay.zip'), 'pf20270301002.pay']))).toBe(plain(2));
    gpg(`--verify ${exchange}/pf20270301002.pay.zip.sig -`, sent('pf20270301002.pay.zip'));
    expect(() => gpg(`--verify ${exchange}/pf20270301002.pay.zip.sig -`, 'other bytes')).toThrow('BAD signature');

    await send({ sign: ours, armour: true });
    expect(String(gpg('--decrypt', sent('pf20270301003.pay.asc')))).toBe(plain(3));
  });
});
