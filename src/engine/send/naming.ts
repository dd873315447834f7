// Gives each file its name, its number and its stamp.

import { spellFileName } from '../../codec/file-name.ts';
import { Fault } from '../../codec/types/field-type.ts';
import { dateParts } from '../../contract/date-format.ts';
import type { LateFact, MessageType } from '../../contract/send/model.ts';
import { parseValue, type Value } from '../../expression/value.ts';
import type { Finding } from '../../finding/finding.ts';
import { fileFinding } from '../../finding/finding.ts';
import { storedTime } from '../../store/ledger/rows.ts';

/** The last of each that was given out. The stamp is in milliseconds. */
export interface Counters {
  readonly sequence: number;
  readonly stamp: number;
}

export interface Naming extends Counters {
  readonly name: string;
  readonly constants: Readonly<Record<LateFact, string>>;
  readonly warnings: readonly Finding[];
}

/** Most file systems take 255 bytes, and a temporary name needs a few more than the final one. */
const NAME_BYTES = 240;
/** What could mean a folder, a drive or a pattern somewhere; and the mark by which they are escaped. */
const UNSAFE = /[\p{Cc}/\\:*?"<>|%]/gu;
/** At the start of a name, these would hide the file, or be taken for an option or a home folder. */
const UNSAFE_OPENING = /^[.~-]/;

const percent = (character: string): string =>
  Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');

const escaped = (text: string, opens: boolean): string =>
  text.replace(UNSAFE, percent).replace(UNSAFE_OPENING, (first) => (opens ? percent(first) : first));

/** The milliseconds by which two stamps must differ for their names to. */
export function stampStep({ fileName }: MessageType): number {
  const format = fileName.find(({ value }) => value === 'file.stamp')?.field.spelling.format ?? 'ss';
  const units = dateParts(format).filter((part) => typeof part !== 'string');
  const fraction = units.find(({ unit }) => unit === 'fraction');
  if (fraction) return Math.max(10 ** (3 - fraction.width!), 1);
  return units.some(({ unit }) => unit === 'second') ? 1000 : 60_000;
}

export function nameFinding(severity: Finding['severity'], message: string): Finding {
  return fileFinding('file-name', message, severity);
}

/**
 * The name of the file that follows `last`. Its stamp is the time, in UTC, or else the next after the last one, so
 * stamps rise whatever the clock does. `given` has the fields that the rows give, in their plain form.
 */
export function nextName(
  message: MessageType,
  given: ReadonlyMap<string, string>,
  last: Counters,
  now: number,
  step: number,
): Naming | Fault {
  const sequence = last.sequence + 1;
  const stamp = step * Math.max(Math.floor(now / step), Math.floor(last.stamp / step) + 1);
  const constants = { 'file.sequence': String(sequence), 'file.stamp': storedTime(new Date(stamp)) };
  const values = new Map<string, Value>();
  const warnings: Finding[] = [];
  for (const [at, { field, value }] of message.fileName.entries()) {
    const text = typeof value === 'string' ? constants[value] : given.get(field.name!);
    if (text === undefined) continue;
    const opens = at === 0 && typeof message.layout.fileName!.parts[0] === 'object';
    const safe = field.type.kind === 'text' ? escaped(text, opens) : text;
    const parsed = parseValue(safe, field.type);
    if (parsed === undefined) return new Fault('file-name', `its \`${field.name}\` is not a ${field.type.kind}`);
    if (safe !== text) warnings.push(nameFinding('warning', `${field.name} is written ${safe} in the file's name`));
    values.set(field.name!, parsed);
  }
  const name = spellFileName(message.layout.fileName!, values);
  if (name instanceof Fault) return name;
  if (Buffer.byteLength(name) > NAME_BYTES) return new Fault('file-name', `it is longer than ${NAME_BYTES} bytes`);
  return { name, sequence, stamp, constants, warnings };
}
