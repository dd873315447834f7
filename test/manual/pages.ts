// The manual's pages, and the blocks of code in them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { root } from '../support/waybill.ts';

const inside = (folder) => readdirSync(folder).map((name) => join(folder, name));

export const readme = join(root, 'README.md');
export const manual = inside(join(root, 'docs')).filter((path) => path.endsWith('.md'));
export const workspaces = [join(root, 'template'), ...inside(join(root, 'examples'))].filter((folder) =>
  existsSync(join(folder, 'waybill.yaml')),
);
export const pages = [readme, ...manual, ...workspaces.map((folder) => join(folder, 'README.md'))];

/** A block with words after its language is the tutorial's, which has a test of its own. */
export function blocksOf(page, language) {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)]
    .filter(([, info]) => info === language)
    .map(({ 2: body, index }) => ({
      body,
      place: `${relative(root, page)}:${text.slice(0, index).split('\n').length}`,
    }));
}
