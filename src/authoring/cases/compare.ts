// Sets what a case expects beside what was found.
import type { ExpectedContents } from './schema.ts';

export interface Mismatch {
  /** What was looked at, such as `rows of payment`. */
  readonly subject: string;
  readonly expected: readonly string[];
  readonly found: readonly string[];
}

type Facts = Readonly<Record<string, unknown>>;
export type Fits = (key: string, expected: unknown, found: unknown) => boolean;

const MOST_SHOWN = 10;

function shown(value: unknown): string {
  if (value === null || value === undefined) return 'null';
  return /^[\w.+-]+$/.test(String(value)) && value !== 'null' ? String(value) : JSON.stringify(value);
}

export const described = (facts: Facts, keys: readonly string[] = Object.keys(facts)): string =>
  `{ ${keys.map((key) => `${key}: ${shown(facts[key])}`).join(', ')} }`;

export function listed(lines: readonly string[]): string[] {
  if (lines.length === 0) return ['none'];
  return lines.length > MOST_SHOWN
    ? [...lines.slice(0, MOST_SHOWN), `and ${lines.length - MOST_SHOWN} more`]
    : [...lines];
}

/** Words are looked for inside a message or a reason. All else must be equal. */
export const fitsFact: Fits = (key, expected, found) =>
  key === 'message' || key === 'reason' ? String(found ?? '').includes(String(expected)) : expected === found;

/** Pairs as many as can be, one with one. A vague entry gives up its partner where that lets a stricter one have it. */
function pair(candidates: readonly (readonly number[])[]): Map<number, number> {
  const partners = new Map<number, number>();
  const place = (entry: number, tried: Set<number>): boolean => {
    const free = candidates[entry]!.find((other) => !partners.has(other));
    const taken =
      free ?? candidates[entry]!.find((other) => !tried.has(other) && place(partners.get(other)!, tried.add(other)));
    if (taken !== undefined) partners.set(taken, entry);
    return taken !== undefined;
  };
  for (const entry of candidates.keys()) place(entry, new Set());
  return partners;
}

/** Two lists in any order, in which an expected entry gives only the keys that matter. It shows what is left over. */
export function compareLists(
  subject: string,
  expected: readonly Facts[],
  found: readonly Facts[],
  { keys, fits = fitsFact }: { readonly keys?: readonly string[]; readonly fits?: Fits },
): Mismatch[] {
  const partners = pair(
    expected.map((entry) =>
      [...found.keys()].filter((at) =>
        Object.entries(entry).every(([key, value]) => fits(key, value, found[at]![key])),
      ),
    ),
  );
  if (partners.size === expected.length && partners.size === found.length) return [];
  const paired = new Set(partners.values());
  const given = [...new Set([...(keys ?? []), ...expected.flatMap(Object.keys)])];
  return [
    {
      subject: partners.size > 0 ? `${subject}, besides ${partners.size} as expected` : subject,
      expected: listed(expected.filter((_, at) => !paired.has(at)).map((entry) => described(entry))),
      found: listed(
        found
          .filter((_, at) => !partners.has(at))
          .map((entry) => described(entry, given.length > 0 ? given : undefined)),
      ),
    },
  ];
}

function compareText(subject: string, expected: string, found: string): Mismatch[] {
  const [ours, theirs] = [expected.split(/\r?\n/), found.split(/\r?\n/)];
  const at = (ours.length > theirs.length ? ours : theirs).findIndex((_, line) => ours[line] !== theirs[line]);
  if (at < 0) return [];
  const lineOf = (lines: string[]): string[] => [
    at < lines.length ? JSON.stringify(lines[at]) : 'the end, with no line end',
  ];
  return [{ subject: `line ${at + 1} of ${subject}`, expected: lineOf(ours), found: lineOf(theirs) }];
}

/** `twin` is the file that `same_as` names. */
export function compareContents(subject: string, expected: ExpectedContents, bytes: Buffer, twin?: Buffer): Mismatch[] {
  const text = bytes.toString();
  const mismatches = expected.text === undefined ? [] : compareText(subject, expected.text, text);
  const lines = text.split(/\r?\n/);
  for (const piece of expected.contains ?? []) {
    if (!lines.join('\n').includes(piece))
      mismatches.push({ subject, expected: [`to contain ${JSON.stringify(piece)}`], found: listed(lines) });
  }
  for (const piece of expected.lacks ?? []) {
    const found = listed(lines.filter((line) => line.includes(piece.split('\n')[0]!)));
    if (lines.join('\n').includes(piece))
      mismatches.push({ subject, expected: [`to lack ${JSON.stringify(piece)}`], found });
  }
  if (!twin || twin.equals(bytes)) return mismatches;
  const differing = compareText(subject, twin.toString('latin1'), bytes.toString('latin1'));
  const otherwise = {
    subject,
    expected: [`the bytes of ${expected.same_as}`],
    found: ['the same lines, with other line ends'],
  };
  return [...mismatches, differing[0] ?? otherwise];
}
