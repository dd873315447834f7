// What a file may make its reader hold. They belong to the layout, so that a partner's `check` refuses what we would.
import type { Limits } from '../model.ts';
import { bytes, exactSize, positive } from '../scalars.ts';

const MIB = 2 ** 20;

/** The ceilings are those of a JavaScript string, of a batch's 32-bit places, and of the validator's 32-bit memory. */
const sizeUpTo = (most: number) => bytes.refine((size) => size <= most, `expected at most ${exactSize(most)}`);
const countUpTo = (most: number) => positive.refine((count) => count <= most, `expected at most ${most}`);

export const limitKeys = {
  all: {
    max_record_size: sizeUpTo(256 * MIB).describe(
      "The longest line, delimited record, sheet's row, or XML text, comment or tag. 1 MiB unless set.",
    ),
    max_group_size: sizeUpTo(500 * MIB).describe(
      'The longest group that is held whole, because a derived field of its header totals it. Past a million records, each counts as at least 32 bytes. 64 MiB unless set.',
    ),
    max_findings: countUpTo(100_000).describe(
      "The findings of one kind that are listed; more are counted, and told as one. 10 unless set. An interface's rule lists at least 100.",
    ),
  },
  delimited: {
    max_sheet_size: bytes.describe(
      'Delimited: the most that a sheet of an .xlsx file may unpack to. It is streamed. 4 GiB unless set.',
    ),
    max_workbook_size: sizeUpTo(1024 * MIB).describe(
      'Delimited: the largest part of an .xlsx file that is held in memory: its shared strings, styles or list of parts, or a whole workbook from a pipe. 256 MiB unless set.',
    ),
    max_workbook_ratio: positive.describe(
      'Delimited: how many times its packed size an .xlsx part of over 32 MiB may be. 500 unless set.',
    ),
  },
  xml: {
    max_depth: countUpTo(100_000).describe('XML: how deep elements may nest. 256 unless set.'),
    max_names: countUpTo(5_000_000).describe(
      'XML: the most different names, of which a long one counts as several, and namespace declarations in force at once. 50,000 unless set.',
    ),
    max_xsd_size: sizeUpTo(400 * MIB).describe(
      'XML: the largest document that `xsd` checks, which takes about ten times its size in memory. 100 MiB unless set.',
    ),
  },
};

type Keys = typeof limitKeys.all & typeof limitKeys.delimited & typeof limitKeys.xml;

/** Each limit's key, and its default. */
const SETTINGS: Readonly<Record<keyof Limits, readonly [keyof Keys, number]>> = {
  recordBytes: ['max_record_size', MIB],
  groupBytes: ['max_group_size', 64 * MIB],
  findings: ['max_findings', 10],
  sheetBytes: ['max_sheet_size', 4096 * MIB],
  workbookBytes: ['max_workbook_size', 256 * MIB],
  workbookRatio: ['max_workbook_ratio', 500],
  depth: ['max_depth', 256],
  names: ['max_names', 50_000],
  xsdBytes: ['max_xsd_size', 100 * MIB],
};

export const settingOf = (limit: keyof Limits): string => SETTINGS[limit][0];

export function limitsOf(source: { readonly [Key in keyof Keys]?: number }): Limits {
  const values = Object.entries(SETTINGS).map(([limit, [key, usual]]) => [limit, source[key] ?? usual]);
  return Object.fromEntries(values) as Record<keyof Limits, number>;
}

/** Limits under the keys that set them. */
export const asSettings = (limits: Limits): Record<string, number> =>
  Object.fromEntries(Object.entries(SETTINGS).map(([limit, [key]]) => [key, limits[limit as keyof Limits]]));
