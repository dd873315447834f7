// Starts `serve`, and prints the time of a hundred rounds of the console's pages. With files, they load meanwhile.
//   node bench/pages.mjs INBOX FILE... -- COMMAND...
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const PAGES = ['status', 'days', 'alerts', 'files', 'files/1', 'files/1/lines', 'audit'];
const IDLE_ROUNDS = 40;
/** About ten minutes of them, in case some file is never taken. */
const MOST_ROUNDS = 3000;

const words = process.argv.slice(2);
const [inbox, ...files] = words.slice(0, words.indexOf('--'));
const [program, ...rest] = words.slice(words.indexOf('--') + 1);
const server = spawn(program, rest, { stdio: ['ignore', 'pipe', 'ignore'] });
const [line] = await once(createInterface(server.stdout), 'line');
const { url, link } = JSON.parse(line);
const headers = { Authorization: `Bearer ${new URL(link).searchParams.get('token')}` };

async function page(path) {
  const response = await fetch(`${url}api/${path}`, { headers });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

const times = new Map(PAGES.map((path) => [path, []]));
const newest = async () => (await page('files?last=1')).files[0].id;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

try {
  for (const path of [...PAGES, ...PAGES]) await page(path);
  const last = (await newest()) + files.length;
  mkdirSync(inbox, { recursive: true });
  for (const file of files) linkSync(file, join(inbox, basename(file)));
  // The files must first be seen to have settled.
  if (files.length > 0) await sleep(1500);
  for (let round = 0; files.length > 0 ? round === 0 || (await newest()) < last : round < IDLE_ROUNDS; round++) {
    if (round === MOST_ROUNDS) throw new Error('The files were never all loaded');
    for (const path of PAGES) {
      const start = performance.now();
      await page(path);
      times.get(path).push(performance.now() - start);
    }
    await sleep(100);
  }
  const milliseconds = Object.fromEntries([...times].map(([path, each]) => [path, Number(median(each).toFixed(1))]));
  console.log(JSON.stringify({ seconds: Object.values(milliseconds).reduce((a, b) => a + b) / 10, milliseconds }));
} finally {
  server.kill();
  await once(server, 'exit');
}
