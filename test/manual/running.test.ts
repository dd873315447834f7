// Runs each block of shell that calls Waybill, in the page's order. A line exits 0 unless its comment says otherwise.
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { freshDatabase } from '../support/stores.ts';
import { folderWith, root } from '../support/waybill.ts';
import { blocksOf, pages } from './pages.ts';
import { notRun, scenes } from './scenes.ts';
import { terminalIn } from './terminal.ts';

/** These have tests of their own, which start the built command. */
const SPAWNED = ['README.md', 'docs/tutorial.md'];
const DATABASE = /postgres:\/\/[^\s']+/;

const linesOf = (page) =>
  blocksOf(join(root, page), 'sh')
    .filter(({ body }) => /(^|\s)waybill /.test(body))
    .flatMap(({ body }) => body.trimEnd().split('\n'));

const excuseFor = (line) => Object.keys(notRun).find((start) => line.startsWith(start));

test('every page with commands has a scene, and every excuse has a line', () => {
  const names = pages.map((page) => relative(root, page)).filter((page) => linesOf(page).length > 0);
  expect(names.sort()).toEqual([...SPAWNED, ...Object.keys(scenes)].sort());
  const excused = Object.keys(scenes).flatMap(linesOf).map(excuseFor).filter(Boolean);
  expect(new Set(excused)).toEqual(new Set(Object.keys(notRun)));
});

for (const [page, { files, before = [], smaller = ['', ''], shows }] of Object.entries(scenes)) {
  test(`the commands of ${page} do what it says`, async () => {
    const terminal = terminalIn(folderWith(files));
    async function enter(line) {
      const local = DATABASE.test(line) ? line.replace(DATABASE, await freshDatabase()) : line;
      const { status, stdout, stderr } = await terminal(local);
      expect.soft(status, `${line}\n${stdout}${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
      return stdout + stderr;
    }
    for (const line of before) await enter(line);
    let printed = '';
    for (const line of linesOf(page)) if (!excuseFor(line)) printed += await enter(line.replace(...smaller));
    for (const shown of shows) expect.soft(printed).toMatch(shown);
  });

  for (const line of linesOf(page).filter(excuseFor)) test.skip(`${page}: ${line}: ${notRun[excuseFor(line)]}`);
}
