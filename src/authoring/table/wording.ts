// What a field's description gives away.
import type { Said } from './rows.ts';

const QUOTED = /(?<!\w)["“‘']([^"”’']{1,40})["”’'](?!\w)/g;
const FIXED = /\b(?:always|constant|literal|fixed(?: value)?|must be|set to|value)\b\s*(?:is|of|=|:)?\s*/i;

export const wordsOf = ({ type, value, example, note }: Said): string =>
  [type, value, example, note].filter(Boolean).join(' ');

/** `tells` is for a field that is likely to tell its record's type, where a bare value is enough. */
export function constantIn({ value = '', note = '' }: Said, tells: boolean): string | undefined {
  const text = `${value} ${note}`.trim();
  const quoted = [...text.matchAll(QUOTED)].map((match) => match[1]!);
  const fixed = FIXED.exec(text);
  if (quoted.length === 1 && !/\b(e\.?g|example|such as|if|default|when|or)\b/i.test(text) && (fixed || tells || value))
    return quoted[0];
  const [, bare] =
    /^([A-Z\d]{1,12})(?:[.;]|$| *[-(])/.exec(
      fixed ? text.slice(fixed.index + fixed[0].length) : tells ? value || note : '',
    ) ?? [];
  return quoted.length === 0 ? bare : undefined;
}

export function exampleIn({ example, note = '' }: Said): string | undefined {
  return example ?? /(?:[e@]\.?g\.?|example:?|such as)\s+["“']?([\w./:-]*\w)/i.exec(note)?.[1];
}

/** From `C = credit, D = debit`, or `'C' or 'D'`. */
export function codesIn({ value = '', note = '' }: Said): string[] {
  const text = `${value} ${note}`;
  if (/\b(e\.?g|example|such as|etc)\b/i.test(text)) return [];
  const defined = [...text.matchAll(/(?<![\w.])["“']?([A-Z\d]{1,6})["”']? ?= ?\p{L}/gu)].map((match) => match[1]!);
  const [listed = ''] =
    /(?<!\w)(?:["“']?[A-Z\d]{1,6}["”']?, ?)*["“']?[A-Z\d]{1,6}["”']? or ["“']?[A-Z\d]{1,6}\b/.exec(text) ?? [];
  return [...new Set(defined.length > 1 ? defined : (listed.match(/[A-Z\d]+/g) ?? []))];
}

/** Undefined where the table does not say. */
export function isOptional({ required = '', note = '' }: Said): boolean | undefined {
  if (/^(m|r|y|yes|mand|req)/i.test(required)) return false;
  if (
    /^(o|c|n)/i.test(required) ||
    /\b(optional|may be (left )?(blank|empty)|(blank|spaces) if|if (any|known|applicable))\b/i.test(note)
  )
    return true;
  return /\b(mandatory|required)\b/i.test(note) ? false : undefined;
}

const COUNTS = ['no', 'one', 'two', 'three', 'four'];

export function decimalsIn(said: Said): number | undefined {
  const text = wordsOf(said);
  const [, count] = /\b(\d|one|two|three|four) (?:implied )?(?:decimals?|d\.?p\b|dec\b)/i.exec(text) ?? [];
  const [, fraction] = /\d[.V](\d+)$/.exec(exampleIn(said) ?? '') ?? [];
  const stated = said.scale ?? /^\d+[,.](\d+)$/.exec(said.length ?? '')?.[1] ?? count;
  if (stated)
    return /\d/.test(stated)
      ? Number(stated)
      : COUNTS.includes(stated.toLowerCase())
        ? COUNTS.indexOf(stated.toLowerCase())
        : undefined;
  return fraction?.length ?? (/\b(pence|cents|pennies)\b/i.test(text) ? 2 : undefined);
}
