import type { OpenConverter } from './converter.ts';
import { csvConverter } from './csv.ts';
import { jsonlConverter } from './jsonl.ts';

interface Format {
  /** Text comes out as it is read. The others come out whole, at the end. */
  readonly text: boolean;
  /** Runs `work` with a way to open this format's converters. `scratch` makes a folder that is removed afterwards. */
  within<T>(work: (open: OpenConverter) => Promise<T>, scratch: () => string): Promise<T>;
}

export const formats = {
  jsonl: { text: true, within: (work) => work((table, sink) => jsonlConverter(table.layout, [table.type], sink)) },
  csv: { text: true, within: (work) => work(csvConverter) },
  parquet: {
    text: false,
    within: async (work, scratch) => (await import('./parquet.ts')).withParquet(scratch(), work),
  },
  xlsx: { text: false, within: async (work) => work((await import('./xlsx.ts')).xlsxConverter) },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof formats;
