/** Whether each format is text, which a person can read as it comes. */
export const isText = { jsonl: true, csv: true, parquet: false, xlsx: false };

export type FormatName = keyof typeof isText;
