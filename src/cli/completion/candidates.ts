// What may come next on a command line, from the same declarations that parse it.
import type { Option, Command as Parser } from 'commander';
import { namesOf } from '../../operations/names.ts';
import type { Command } from '../command.ts';
import { declare, topParser } from '../syntax.ts';

export type Commands = Readonly<Record<string, () => Promise<Command>>>;

interface Typed {
  readonly operands: string[];
  /** The option that still needs its value. */
  awaited?: Option;
  workspace?: string;
}

function scan(words: readonly string[], options: readonly Option[]): Typed {
  const typed: Typed = { operands: [] };
  const takingValue = (word: string): Option | undefined =>
    options.find(({ required, long, short }) => required && [long, short].includes(word));
  // Bash gives `--to=csv` as three words.
  for (const word of words.filter((each) => each !== '=')) {
    const { awaited } = typed;
    if (awaited?.name() === 'workspace') typed.workspace = word;
    if (!awaited && !word.startsWith('-')) typed.operands.push(word);
    typed.awaited = awaited ? undefined : takingValue(word);
  }
  return typed;
}

async function parserOf(commands: Commands, name: string | undefined): Promise<Parser | undefined> {
  if (name === undefined || !Object.hasOwn(commands, name)) return undefined;
  const parser = topParser().command(name);
  declare(parser, await commands[name]!(), async () => {});
  return parser;
}

async function everyCandidate(
  commands: Commands,
  before: readonly string[],
  current: string,
): Promise<readonly string[]> {
  const { options: global } = topParser();
  const parser = await parserOf(commands, scan(before, global).operands[0]);
  const options = [...(parser?.options ?? []), ...global];
  const { operands, awaited, workspace } = scan(before, options);
  if (awaited) return awaited.argChoices ?? namesOf(awaited.name(), workspace);
  if (current.startsWith('-')) return [...options.map(({ long }) => long!), '--help'];
  if (operands.length === 0) return Object.keys(commands);
  const last = parser?.registeredArguments.at(-1);
  const argument = parser?.registeredArguments[operands.length - 1] ?? (last?.variadic ? last : undefined);
  return argument ? (argument.argChoices ?? namesOf(argument.name(), workspace)) : [];
}

/** The last word is the one being typed. A name comes from a file's, so one that a shell would act on is never offered. */
export async function candidates(commands: Commands, words: readonly string[]): Promise<string[]> {
  const current = words.at(-1)!;
  const all = await everyCandidate(commands, words.slice(0, -1), current);
  return all.filter((name) => name.startsWith(current) && /^[\p{L}\p{N}_.-]+$/u.test(name));
}
