// Settles where each field lies, when a table's starts, ends and lengths may disagree, leave gaps or overlap.
import { notationOf } from './notation.ts';
import type { Said } from './rows.ts';
import { constantIn, exampleIn } from './wording.ts';

export interface Place {
  readonly said: Said;
  /** From 1. */
  readonly start: number;
  width: number;
  /** The earlier field that holds all of this one. */
  readonly within?: Place;
  readonly guesses: string[];
}

const numberIn = (text: string | undefined): number | undefined =>
  /^\d/.test(text ?? '') ? Number.parseInt(text!, 10) : undefined;

export const statedWidth = (said: Said): number | undefined =>
  numberIn(said.length) || notationOf(said.length ?? '')?.width || notationOf(said.type ?? '')?.width;

function widthOf(said: Said, start: number, shift: number, next: number | undefined): [width: number, guess?: string] {
  const end = numberIn(said.end);
  const byEnd = end === undefined || end + shift < start ? undefined : end + shift - start + 1;
  const stated = statedWidth(said);
  const byNext = next !== undefined && next > start ? next - start : undefined;
  if (stated && byEnd && stated !== byEnd) {
    const width = byNext === stated ? stated : byEnd;
    return [width, `The table gives a length of ${stated}, and positions that make it ${byEnd}. ${width} is taken.`];
  }
  const known = stated ?? byEnd ?? byNext;
  const example = exampleIn(said);
  if (known)
    return [known, example && example.length > known ? `Its example, ${example}, is longer than ${known}.` : undefined];
  const shown = constantIn(said, true) ?? example;
  const why = `No length could be read${said.type ? ` from "${said.type}"` : ''}`;
  return shown
    ? [shown.length, `${why}, so it is that of ${shown}.`]
    : [1, `${why}. Set \`width\`, and the starts after it.`];
}

/** Whether a column of positions only numbers the fields. */
const isCounting = (rows: readonly Said[]): boolean =>
  rows.length > 2 &&
  rows.every((row, i) => numberIn(row.start) === i + 1 && !row.end) &&
  rows.slice(0, -1).some((row) => Number(statedWidth(row)) > 1);

/** In order, with a nameless place for each gap. */
export function placesOf(rows: readonly Said[]): Place[] {
  const shift = Number(numberIn(rows[0]!.start) === 0);
  const starts = rows.map((row) =>
    isCounting(rows) || numberIn(row.start) === undefined ? undefined : numberIn(row.start)! + shift,
  );
  const order = [...rows.keys()].sort((a, b) => (starts.includes(undefined) ? 0 : starts[a]! - starts[b]!));
  const places: Place[] = [];
  let last: Place | undefined;
  for (const [nth, i] of order.entries()) {
    const free = last ? last.start + last.width : 1;
    const start = starts[i] ?? free;
    const [width, guess] = widthOf(rows[i]!, start, shift, starts[order[nth + 1] ?? -1]);
    const guesses = [
      ...(shift && nth === 0 ? ['The table counts from 0, so 1 is added to its positions.'] : []),
      ...(guess ? [guess] : []),
    ];
    if (last && start < free && (start + width <= free || start === last.start)) {
      last.width = Math.max(last.width, start + width - last.start);
      places.push({
        said: rows[i]!,
        start,
        width,
        within: last,
        guesses: [...guesses, `It lies inside "${last.said.name}", and is taken as another reading of it.`],
      });
      continue;
    }
    if (last && start < free) {
      last.guesses.push(
        `The table makes it ${last.width} long, which runs into "${rows[i]!.name}". It is cut to end before that.`,
      );
      last.width = start - last.start;
    }
    if (start > free)
      places.push({
        said: {},
        start: free,
        width: start - free,
        guesses: [
          `The table says nothing of ${start - free > 1 ? `positions ${free} to ${start - 1}` : `position ${free}`}.`,
        ],
      });
    last = { said: rows[i]!, start, width, guesses };
    places.push(last);
  }
  return places;
}
