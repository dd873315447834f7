import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, deflateRawSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { startService } from '../support/service.ts';
import { folderWith } from '../support/waybill.ts';
import { zipOf } from '../support/workbook.ts';
import { CPU_SECONDS, capped, expectSmallPeak, MIB, SMALL_HEAP, verdicts } from './capped.ts';

const NOTES = {
  'waybill.yaml': 'time_zone: UTC',
  'layouts/notes.yaml': "format: fixed\nname: '*'\nrecords: { note: [{ name: text, width: 4 }] }",
  'interfaces/notes.yaml': 'layout: notes',
};
const MEBIBYTE = Buffer.from(`${'note'.padEnd(MIB / 16 - 1)}\n`.repeat(16));

const gzipOf = (mebibytes) => Buffer.concat(Array(mebibytes).fill(gzipSync(MEBIBYTE)));

/** A compressed packet around a literal one, each of which runs to the end. */
function openPgpOf(mebibytes) {
  const block = (bytes) => deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
  const literal = block(Buffer.of(0xaf, 0x62, 0, 0, 0, 0, 0));
  return Buffer.concat([Buffer.of(0xa3, 1), literal, ...Array(mebibytes).fill(block(MEBIBYTE)), deflateRawSync('')]);
}

test('what a wrapped file unpacks to', () => {
  const files = {
    'a.gz': gzipOf(33),
    'b.zip': zipOf({ b: Buffer.concat(Array(33).fill(MEBIBYTE)) }),
    'c.pgp': openPgpOf(33),
    'd.gz.gz.gz.gz.gz.gz': Array(6)
      .fill(0)
      .reduce((inner) => gzipSync(inner), 'note'),
  };
  const bombs = {
    'bomb.gz': gzipOf(5000),
    'bomb.gz.gz': gzipSync(gzipOf(5000)),
    'bomb.zip': zipOf({ a: '', b: '' }, () => ({ size: 3000 * MIB })),
    'many.zip': zipOf({ ...Array(10_001).fill('') }),
  };
  const modest = { 'e.gz': gzipOf(2), 'f.zip': zipOf({ f: MEBIBYTE, g: 'note' }), 'h.pgp': openPgpOf(2) };
  const message = { 'bomb.pgp': openPgpOf(5000) };
  const three = { 'three.zip': zipOf({ ...Array(3).fill('note') }) };
  const folder = folderWith({ ...NOTES, ...files, ...bombs, ...modest, ...three, ...message });
  const check = (some, unwrap) => {
    writeFileSync(join(folder, 'interfaces/notes.yaml'), `layout: notes\nunwrap: { ${unwrap} }`);
    return verdicts(capped(folder, `check notes ${Object.keys(some).join(' ')}`));
  };
  const settings = (names) => names.split(' ').map((name) => `unwrap.max_${name}`);
  expect(check({ ...files, ...bombs }, '')).toEqual(settings('ratio ratio ratio layers ratio ratio size files'));
  expect(check(message, 'max_ratio: 50')).toEqual(settings('ratio'));
  expect(check({ ...modest, ...three }, 'max_size: 1 MiB, max_files: 2')).toEqual(settings('size size size files'));
  expect(check({ ...files, ...modest, ...three }, 'max_ratio: 2000, max_layers: 6')).toEqual(
    Array(11).fill('accepted'),
  );
});

test('the files in a listing, and the size of an answer', () => {
  const settings = (most) => `endpoints: { inbox: { url: inbox, max_files: ${most} }, out: out, back: back }`;
  const sender = (
    most,
  ) => `send: { to: out, layout: sent, from: note, where: not sent, then: [{ set: { sent: 'true' } }] }
answers: { layout: notes, from: back, key: { file.name: file.name }, settle: 0 seconds, max_size: ${most} }`;
  const folder = folderWith({
    ...NOTES,
    'schema/001.sql': "create table note (text text primary key, sent boolean); insert into note values ('a', false)",
    'layouts/sent.yaml': "format: fixed\nname: '{sequence:0}.txt'\nrecords: { note: [{ name: text, width: 4 }] }",
    'interfaces/notes.yaml': 'layout: notes\nreceive: { from: inbox, settle: 0 seconds }',
    'interfaces/sent.yaml': sender(4),
    'waybill.yaml': settings(1),
    'inbox/a': 'aaaa\n',
    'inbox/b': 'bbbb\n',
    'back/1.txt': 'fine\n',
  });
  const said = JSON.stringify([capped(folder, 'run'), capped(folder, 'alerts')]);
  expect(said).toContain('more entries than `max_files`');
  expect(said).toContain('raise `answers.max_size`');

  writeFileSync(join(folder, 'waybill.yaml'), settings(2));
  writeFileSync(join(folder, 'interfaces/sent.yaml'), sender(5));
  const { files } = capped(folder, 'run');
  expect(files.map(({ name, status }) => `${name} ${status}`).sort()).toEqual([
    '1.txt acknowledged',
    'a accepted',
    'b accepted',
  ]);
});

test('the size of an upload, and its files', async () => {
  const folder = folderWith(NOTES);
  async function uploads(limits, bodies) {
    writeFileSync(join(folder, 'waybill.yaml'), `server: { ${limits} }`);
    const { link, pid, stop } = await startService(folder, SMALL_HEAP);
    execFileSync('prlimit', ['--pid', String(pid), `--cpu=${CPU_SECONDS}`]);
    const headers = { Authorization: `Bearer ${new URL(link).searchParams.get('token')}` };
    const answers = [];
    for (const body of bodies) {
      const url = new URL('/api/interfaces/notes/load?name=a', link);
      const response = await fetch(url, { method: 'POST', duplex: 'half', headers, body });
      answers.push(`${response.status} ${/raise `(.+?)`/.exec(await response.text())?.[1] ?? 'taken'}`);
    }
    expectSmallPeak(`/proc/${pid}/status`);
    await stop();
    return answers;
  }
  const form = new FormData();
  for (const name of 'abc') form.append('file', new Blob([name]), name);
  const large = 'note\n'.repeat(1000);
  // It passes the limit and then never ends, so the refusal cannot have waited for the rest.
  const unending = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from(large)) });
  expect(await uploads('max_upload: 4 KiB, max_upload_files: 2', [large, unending, form])).toEqual([
    '413 server.max_upload',
    '413 server.max_upload',
    '413 server.max_upload_files',
  ]);
  expect(await uploads('', [large, form])).toEqual(['200 taken', '200 taken']);
});
