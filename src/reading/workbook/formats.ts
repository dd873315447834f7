import { parsePart } from './part.ts';
import type { Zip } from './zip.ts';

/** What a cell's number format says about its number. */
export type NumberFormat =
  /** `mask` is a format of zeros, such as 000000, 00-00-00 or 0.00. */
  | { readonly shows: 'number'; readonly mask?: string }
  /** A `part-date` lacks its day or its year, and a `duration` counts hours past 24. */
  | { readonly shows: 'date' | 'part-date' | 'time' | 'duration' };

export const GENERAL: NumberFormat = { shows: 'number' };

/** The built-in formats that matter here, each by a code of its kind. Those from 27 to 36 and from 50 on are East Asian and Thai. */
const BUILT_IN: Readonly<Record<string, readonly number[]>> = {
  '0.00': [2],
  'd/m/y': [14, 15, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 77, 81],
  'd-mmm': [16, 17, 73, 74],
  'h:mm': [18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 75, 76, 78, 80],
  '[h]:mm': [46, 79],
};

function formatOf(code: string): NumberFormat {
  const bare = code.replace(/"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^\]]*\]|General|E[+-]/gi, '').toLowerCase();
  const [positive = ''] = bare.split(';');
  if (positive.includes('[')) return { shows: 'duration' };
  if (/[hs]/.test(positive) && !/[yd]/.test(positive)) return { shows: 'time' };
  if (/[ymd]/.test(positive)) return { shows: /d/.test(positive) && /[yeb]/.test(positive) ? 'date' : 'part-date' };
  const mask = code.replace(/;.*|[\\"]/g, '');
  return /^0[-0 ]*0$|^0+\.0+$/.test(mask) && !/["\\]\./.test(code) ? { shows: 'number', mask } : GENERAL;
}

/** The format of each style, by the number that a cell gives. */
export async function styleFormats(zip: Zip, part: string): Promise<NumberFormat[]> {
  const formats = new Map(
    Object.entries(BUILT_IN).flatMap(([code, ids]) => ids.map((id) => [id, formatOf(code)] as const)),
  );
  const styles: number[] = [];
  await parsePart(zip, part, {
    open(name, { numFmtId = '0', formatCode = '' }, parent) {
      if (name === 'numFmt' && parent === 'numFmts') formats.set(Number(numFmtId), formatOf(formatCode));
      if (name === 'xf' && parent === 'cellXfs') styles.push(Number(numFmtId));
    },
  });
  return styles.map((id) => formats.get(id) ?? GENERAL);
}
