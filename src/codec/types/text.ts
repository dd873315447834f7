import type { Field } from '../../contract/model.ts';
import { wholeMatch } from '../../expression/operators/text.ts';
import { either } from '../../finding/nearest.ts';
import type { Habits } from '../dialect.ts';
import { spreadsheetDamage } from './damage.ts';
import { Fault, type FieldCodec } from './field-type.ts';

/** Fixed-width text may hold no control but a tab. No text may hold a NUL, which PostgreSQL cannot store. */
export function hasControl(text: string, { padded }: Habits): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
  return padded ? /[\0-\x08\n-\x1f]/.test(text) : text.includes('\0');
}

export const lengthOf = (text: string): number => text.length - (text.match(/[\udc00-\udfff]/g)?.length ?? 0);

const patterns = new Map<string, RegExp>();

export function patternOf(pattern: string): RegExp {
  if (!patterns.has(pattern)) patterns.set(pattern, wholeMatch(pattern));
  return patterns.get(pattern)!;
}

function expected({ type, constants, mustBeBlank }: Field): string {
  if (constants) return either(constants.map((constant) => constant.trim() || 'blanks'));
  if (mustBeBlank) return 'blanks';
  return type.size ? `text of up to ${type.size} characters` : 'text';
}

export const textCodec: FieldCodec = {
  read(text, field, habits) {
    if (field.constants)
      return field.constants.some((constant) => constant.trim() === text.trim()) ? text : new Fault('constant');
    if (field.mustBeBlank) return new Fault('not-blank');
    if (hasControl(text, habits)) return new Fault('bad-text');
    const damage = field.codes?.includes(text) ? undefined : spreadsheetDamage(text, habits);
    const { size = Number.POSITIVE_INFINITY } = field.type;
    return damage ?? (text.length > size && lengthOf(text) > size ? new Fault(field.cut ? 'cut' : 'overflow') : text);
  },
  spell: (value) => String(value),
  expected,
};
