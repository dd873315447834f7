import { type Entry, readEntry } from './clauses.ts';
import { refuse, type Word } from './words.ts';

function sentencesOf(words: readonly Word[]): Word[][] {
  const sentences: Word[][] = [[]];
  for (const word of words) {
    if (word.text === '.') sentences.push([]);
    else sentences.at(-1)!.push(word);
  }
  return sentences.filter((sentence) => sentence.length > 0);
}

/** A copybook's records, with their entries nested by level. One that has no 01 level is a single unnamed record. */
export function recordsOf(words: readonly Word[]): Entry[] {
  const records: Entry[] = [];
  let open: Entry[] = [];
  for (const entry of sentencesOf(words).map(readEntry)) {
    if (entry.level === 88 || entry.level === 66) {
      const owner = open.at(entry.level === 88 ? -1 : 0) ?? refuse(entry.at, 'this belongs after a field');
      owner.conditions.push(entry);
    } else if (entry.level === 1 || entry.level === 77) {
      open = [entry];
      // Level 77 is a program's own variable, and no part of a file.
      if (entry.level === 1) records.push(entry);
    } else {
      if (open.length === 0 || open[0]!.level === 77) {
        open = [{ at: entry.at, level: 1, values: [], conditions: [], children: [] }];
        records.push(open[0]!);
      }
      while (open.at(-1)!.level >= entry.level) open.pop();
      const group = open.at(-1)!;
      if (group.picture) refuse(entry.at, `${group.name ?? 'FILLER'} has a picture, so it cannot hold other entries`);
      entry.usage ??= group.usage;
      entry.sign ??= group.sign;
      entry.synchronized ??= group.synchronized;
      group.children.push(entry);
      open.push(entry);
    }
  }
  return records;
}

export const elementaryIn = (entry: Entry): Entry[] =>
  entry.children.length ? entry.children.flatMap(elementaryIn) : [entry];

export const holdsTable = (entry: Entry): boolean => entry.occurs !== undefined || entry.children.some(holdsTable);

export const hasCounter = ({ occurs, children }: Entry): boolean =>
  occurs?.counter !== undefined || children.some(hasCounter);

/** A group's children in runs that share their bytes: an entry, then those that redefine it. */
export function areasOf({ children }: Entry): Entry[][] {
  const areas: Entry[][] = [];
  for (const child of children) {
    const { redefines } = child;
    const last = areas.at(-1);
    if (!redefines) areas.push([child]);
    else if (last?.some(({ name }) => name === redefines.text)) last.push(child);
    else refuse(redefines, `${redefines.text} is not the entry just before this one, at the same level`);
  }
  return areas;
}
