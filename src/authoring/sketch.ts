import { Document, isScalar, visit } from 'yaml';
import type { ItemSource } from '../contract/layout/field-schema.ts';

/** What is written of a field or a repeat. */
export type Keys = Omit<ItemSource, 'fields' | 'is' | 'when' | 'column' | 'path'> & {
  is?: string | string[];
  column?: string;
  path?: string;
};

/** A condition that several items share. It is written once, so that it is edited once. */
export interface Condition {
  readonly name: string;
  readonly text: string;
}

interface Annotated {
  /** What the source does not say, and a person should confirm. */
  readonly guesses: string[];
  readonly notes?: readonly string[];
}

export interface ItemSketch extends Annotated {
  keys: Keys;
  readonly when?: Condition;
  readonly fields?: readonly ItemSketch[];
}

export interface RecordSketch extends Annotated {
  readonly name: string;
  keys: { path?: string; when?: string; otherwise?: boolean };
  readonly fields: readonly ItemSketch[];
}

/** An inferred layout, before it is text. */
export interface LayoutSketch {
  readonly settings: readonly (Annotated & { readonly keys: Readonly<Record<string, unknown>> })[];
  readonly records: readonly RecordSketch[];
}

/** For records that nothing in their source tells apart. */
export function readAllAsFirst(records: readonly RecordSketch[], source: string): void {
  for (const [i, record] of records.entries()) record.keys = i === 0 ? { otherwise: true } : { when: 'false' };
  records[0]!.guesses.push(
    `Nothing in the ${source} tells its records apart, so all are read as this one. ` +
      'Give each a constant (`is`) in place of `otherwise` and `when`.',
  );
}

export const GUESS = '# Guess: ';
const COMMENT_WIDTH = /\S.{0,95}(?= |$)|\S+/g;

/** A value on one line, safe inside braces. */
function inline(value: unknown): string {
  const document = new Document([value], { flow: true });
  visit(document, (_, node) => {
    if (isScalar(node) && /['"\n]/.test(String(node.value))) node.type = 'QUOTE_DOUBLE';
  });
  return document.toString({ lineWidth: 0, singleQuote: true, doubleQuotedAsJSON: true }).trim().slice(2, -2);
}

const pairs = (keys: object): string[] =>
  Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${inline(value)}`));
const indented = (lines: readonly string[]): string[] => lines.map((line) => line && `  ${line}`);

function comments({ guesses, notes = [] }: Annotated): string[] {
  const wrapped = (text: string, mark: string): string[] =>
    (text.match(COMMENT_WIDTH) ?? []).map((line, i) => `${i ? '# ' : mark}${line}`);
  return [...notes.flatMap((note) => wrapped(note, '# ')), ...guesses.flatMap((guess) => wrapped(guess, GUESS))];
}

export function layoutText({ settings, records }: LayoutSketch): string {
  const anchored = new Set<Condition>();

  function itemLines(item: ItemSketch): string[] {
    const { keys, when, fields } = item;
    const written = pairs(keys);
    if (when) written.push(anchored.has(when) ? `when: *${when.name}` : `when: &${when.name} ${when.text}`);
    if (when) anchored.add(when);
    if (!fields) return [...comments(item), `- { ${written.join(', ')} }`];
    const [first, ...others] = [...written, 'fields:', ...indented(fields.flatMap(itemLines))];
    return [...comments(item), `- ${first}`, ...indented(others)];
  }

  function recordLines(record: RecordSketch, i: number): string[] {
    const [keys, fields] = [pairs(record.keys), record.fields.flatMap(itemLines)];
    const body = keys.length ? [...keys, 'fields:', ...indented(fields)] : fields;
    return [...(i ? [''] : []), ...comments(record), `${inline(record.name)}:`, ...indented(body)];
  }

  const opening = settings.flatMap((setting) => [...comments(setting), ...pairs(setting.keys)]);
  return [...opening, '', 'records:', ...indented(records.flatMap(recordLines)), ''].join('\n');
}
