// A kind of file, or a type of message, may change from a business date. Each version is compiled as a whole of its own.

import * as z from 'zod';
import { isoDate } from './calendar.ts';
import type { Document, Path } from './document.ts';
import type { Level } from './levels.ts';

export interface Version {
  readonly name: string;
  /** The first business date that it serves. The first version has none. */
  readonly since?: string;
}

/** `keys` are those that a version may give afresh. */
export const versionsSchema = <Keys extends z.ZodRawShape>(keys: Keys) =>
  z
    .array(z.strictObject({ since: isoDate.describe('The first business date of this version.'), ...keys }))
    .min(1)
    .optional()
    .describe("Later versions, oldest first. Each key of one takes the place of the version before's.");

interface Versioned {
  readonly layout?: string;
  readonly versions?: readonly { readonly since: string }[];
}

const without = <Keys extends object>({ path, keys }: Level<Keys>, gone: object): Level<Keys> => ({
  path,
  keys: Object.fromEntries(Object.entries(keys).filter(([key]) => !(key in gone))) as Keys,
});

/** Compiles the keys as they first stand, and then as each version leaves them. `compile` is told where `versions` is. */
export function compileVersions<Keys extends Versioned, Compiled>(
  document: Document,
  levels: readonly Level<Keys>[],
  compile: (levels: readonly Level<Keys>[], versions: Path | undefined) => readonly Compiled[],
): Compiled[] {
  // A kind that names its own layout has no part in the versions of another.
  const at = levels.findLastIndex(({ keys }) => keys.versions !== undefined || keys.layout !== undefined);
  const versions = levels[at]?.keys.versions;
  if (!versions) return [...compile(levels, undefined)];
  const path = [...levels[at]!.path, 'versions'];
  const compiled = [...compile(levels, path)];
  let own = [levels[at]!];
  for (const [index, { since, ...keys }] of versions.entries()) {
    if (index > 0 && since <= versions[index - 1]!.since)
      document.report([...path, index, 'since'], 'versions go oldest first, each with a date of its own');
    own = [...own.map((level) => without(level, keys)), { path: [...path, index], keys: keys as Keys }];
    const whole = [...levels.slice(0, at), ...own, ...levels.slice(at + 1)];
    const version = document.noting(`in the version since ${since}`, () => compile(whole, path));
    compiled.push(...version.map((one) => ({ ...one, since })));
  }
  return compiled;
}

/** The one version of each name that serves a business date. With no date, the newest. */
export function inForce<Each extends Version>(versions: readonly Each[], date: string | null): Each[] {
  const begun = versions.filter(({ since }) => since === undefined || date === null || since <= date);
  return [...new Map(begun.map((version) => [version.name, version])).values()];
}
