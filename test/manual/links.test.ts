import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { commands } from '../../src/cli/commands.ts';
import { root } from '../support/waybill.ts';
import { manual, pages, readme } from './pages.ts';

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
  const linked = linksOf(readme).map(({ path }) => path);
  expect(manual.filter((path) => !linked.includes(path))).toEqual([]);
});

test('the page on commands has every command', () => {
  const page = prose(join(root, 'docs', 'commands.md'));
  const names = Object.keys(commands);
  expect(names.filter((name) => !new RegExp(`^\\|[^|]*\`${name}[\` ]`, 'm').test(page))).toEqual([]);
});
