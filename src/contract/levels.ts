// Keys that may stand at an interface's top, and again in one of its kinds, messages or versions.
import type { Document, Path } from './document.ts';
import type { Layout } from './model.ts';

export interface Level<Source> {
  readonly path: Path;
  readonly keys: Source;
}

/** Outermost first. */
export type Levels<Source> = readonly Level<Source>[];

/** A key's place and its value, from the innermost level that has it. */
export type Keys<Source> = <Key extends keyof Source & string>(key: Key) => [Path, Source[Key] | undefined];

export function keysOf<Source>(levels: Levels<Source>): Keys<Source> {
  return (key) => {
    const level = levels.findLast(({ keys }) => keys[key] !== undefined) ?? levels.at(-1)!;
    return [[...level.path, key], level.keys[key]];
  };
}

/** Undefined if the workspace has no layout of this name. */
export type FindLayout = (name: string) => Layout | undefined;

export function layoutAt(
  document: Document,
  [path, name]: [Path, string | undefined],
  find: FindLayout,
): Layout | undefined {
  if (name === undefined) return void document.report(path, '`layout` is missing');
  return find(name) ?? void document.report(path, `there is no layout named \`${name}\``);
}
