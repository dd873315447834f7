// The cases, and which of them some words choose.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';

const files = readdirSync(join(import.meta.dirname, 'cases'));
const families = files.map((file) => import(`./cases/${basename(file, '.mjs')}.mjs`));
const declared = (await Promise.all(families)).flatMap((family) => family.default);

export const groups = {
  targets: declared.filter(({ target }) => target?.goal),
  others: declared.filter(({ target }) => target && !target.goal),
  matrix: declared.filter(({ cell }) => cell),
  cover: declared.filter(({ covers }) => covers),
};

export const cases = [...groups.targets, ...groups.others, ...groups.matrix];

function has(each, part) {
  if (Object.hasOwn(groups, part)) return groups[part].includes(each);
  if (!each.cell) return each.name.includes(part);
  return each.cell.parts.some((own) => own === part || own.startsWith(`${part}-`));
}

/** The case of that name, or else those that have every part of the word. */
export function matching(word) {
  const named = cases.filter(({ name }) => name === word);
  return named.length > 0 ? named : cases.filter((each) => word.split('/').every((part) => has(each, part)));
}
