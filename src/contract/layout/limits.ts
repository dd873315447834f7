// What a file may make its reader hold. They belong to the layout, so that a partner's `check` refuses what we would.
import type { Limits } from '../model.ts';
import { bytes, exactSize, positive } from '../scalars.ts';

const MIB = 2 ** 20;

/** The ceilings are those of a JavaScript string, of a batch's 32-bit places, and of the validator's 32-bit memory. */
const sizeUpTo = (most: number) => bytes.refine((size) => size <= most, `expected at most ${exactSize(most)}`);
const countUpTo = (most: number) => positive.refine((count) => count <= most, `expected at most ${most}`);

export const limitKeys = {
  all: {
    max_record_size: sizeUpTo(256 * MIB).describe('A longer record refuses the file. 1 MiB unless set.'),
    max_group_size: sizeUpTo(1024 * MIB).describe('The longest group that is held whole. 64 MiB unless set.'),
    max_findings: countUpTo(100_000).describe('More findings of one kind than this are told as one. 10 unless set.'),
  },
  delimited: {
    max_sheet_size: bytes.describe('The most that a sheet of an .xlsx file may unpack to. 4 GiB unless set.'),
    max_workbook_size: sizeUpTo(1024 * MIB).describe(
      'The largest part of an .xlsx file that is held in memory, such as its shared strings. 256 MiB unless set.',
    ),
    max_workbook_ratio: positive.describe('How many times its packed size a large part may be. 500 unless set.'),
  },
  xml: {
    max_depth: countUpTo(100_000).describe('How deep elements may nest. 256 unless set.'),
    max_names: countUpTo(5_000_000).describe('How many different names a document may use. 50000 unless set.'),
    max_xsd_size: sizeUpTo(400 * MIB).describe('The largest document that `xsd` checks. 100 MiB unless set.'),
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
