import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { commands } from '../src/cli/commands.ts';
import { workspaceSchema } from '../src/contract/workspace.ts';
import { root } from './support/waybill.ts';

const inside = (folder) => readdirSync(join(root, folder)).map((name) => join(root, folder, name));
const manual = inside('docs').filter((path) => path.endsWith('.md'));
const pages = [join(root, 'README.md'), ...manual, ...inside('examples').map((folder) => join(folder, 'README.md'))];
const prose = (path) => readFileSync(path, 'utf8').replace(/^```[\s\S]*?^```/gm, '');

const anchorsOf = (path) =>
  [...prose(path).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([link, file, anchor]) => ({
    shown: `${relative(root, page)} ${link}`,
    path: file ? join(dirname(page), file) : page,
    anchor,
  }));

test('every link leads to a file, and to a heading that it has', () => {
  const isBroken = ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
  expect(
    pages
      .flatMap(linksOf)
      .filter(isBroken)
      .map(({ shown }) => shown),
  ).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = linksOf(pages[0]).map(({ path }) => path);
  expect(manual.filter((path) => !linked.includes(path))).toEqual([]);
});

test('the page on commands has every command, and every key of waybill.yaml', () => {
  const page = prose(join(root, 'docs', 'commands.md'));
  const names = [...Object.keys(commands), ...Object.keys(workspaceSchema.shape)];
  expect(names.filter((name) => !new RegExp(`^\\|[^|]*\`${name}[\` ]`, 'm').test(page))).toEqual([]);
});
