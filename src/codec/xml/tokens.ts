import { resolveReferences, withLineFeeds } from './characters.ts';
import type { Name } from './names.ts';

export const NEED_MORE = 0;
export const OPEN = 1;
export const CLOSE = 2;
export const TEXT = 3;
export const CDATA = 4;
/** A comment or a processing instruction. */
export const OTHER = 5;

export const LT = 60;
export const GT = 62;
export const SLASH = 47;

export interface Attribute {
  readonly name: Name;
  readonly from: number;
  readonly to: number;
}

export function attributeValue(b: Buffer, { from, to }: Attribute): string {
  return resolveReferences(withLineFeeds(b.toString('utf8', from, to)).replace(/[\t\n]/g, ' '));
}
