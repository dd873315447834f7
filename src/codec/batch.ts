import { type Exact, exact } from '../expression/exact.ts';
import type { Value, ValueType } from '../expression/value.ts';
import type { Finding } from '../finding/finding.ts';

/** The cell holds a number, or for text a span of `batch.bytes`. */
export const VALUE = 0;
/** The cell holds a span of `batch.heap`: text that had to be rewritten, or the digits of a number past 2^53. */
export const HEAP = 1;
export const EMPTY = 2;
export const ABSENT = 3;
/** The value broke its field. The cell holds its text as sent, as a span of `batch.heap`. */
export const INVALID = 4;

/** Every place in a batch's arrays fits in these bits. Told so, V8 adds an offset to one with no check for overflow. */
export const PLACE_BITS = 2 ** 30 - 1;

/** The entries of one record in `batch.index`. */
export const ENTRY = 6;
/** Its type's index, or one of the four below. */
export const TYPE = 0;
export const ROW = 1;
export const START = 2;
export const END = 3;
/** Counted from `batch.firstLine`. */
export const LINE = 4;
/** The framing's own: an XML record's position, a delimited one's pieces, a fixed one's form. */
export const DETAIL = 5;

export const UNKNOWN = -1;
export const BLANK = -2;
export const FILLER = -3;
/** No record: only a place for a fault that lies outside any. */
export const NOTE = -4;

/** The entries of one fault in `batch.faults`. Faults become findings only if someone will read them. */
export const FAULT = 7;
export const FAULT_RECORD = 0;
/** A field's id in the layout's `FieldTable`, or -1 for the record as a whole. */
export const FAULT_FIELD = 1;
export const FAULT_KIND = 2;
/** Its span in `batch.bytes`, then in `batch.heap` the span of the value as sent, or of the record's fault in words. */
export const FAULT_START = 3;
export const FAULT_TEXT = 5;

/**
 * The rows of one record type. The cell of `field` in row `r` is `c = r * stride + field.cell`, and its state is `states[c]`.
 * A number, date, time or flag (0 or 1) is `numbers[c]`, always a whole number, held as a `Value` is.
 * Text is UTF-8, from `spans[2 * c]` up to `spans[2 * c + 1]`. The two arrays are views of the same memory.
 */
export interface Rows {
  count: number;
  readonly stride: number;
  states: Uint8Array;
  numbers: Float64Array;
  spans: Int32Array;
  /** Each row's place in `batch.index`. */
  records: Int32Array;
  /** Spans in `batch.bytes`, two numbers for each state, of the fields that findings may mark or must mask. */
  places: Int32Array;
  /** States in each row. It exceeds `stride` when only the cells that rules read are kept. */
  readonly width: number;
}

/** A run of records from one file, in its order. Its memory is used again once the next batch is asked for. */
export interface Batch {
  bytes: Buffer;
  /** The place of `bytes[0]` in the file. */
  offset: number;
  /** The records lie from `start` up to `used`. */
  start: number;
  used: number;
  /** Whether no batch follows, and whether that is because a fault stopped the reading. */
  final: boolean;
  halted: boolean;
  /** Whether the file ends inside a record or an element. */
  cutShort: boolean;
  heap: Buffer;
  heapLength: number;
  count: number;
  /** `ENTRY` numbers for each record. */
  index: Int32Array;
  /** By record type. */
  readonly rows: readonly Rows[];
  faults: Int32Array;
  faultCount: number;
  firstLine: number;
  /** Line ends passed, and characters of the first line that came before this batch. */
  lines: number;
  firstColumn: number;
  /** Record `i` has the ordinal `firstOrdinal + i`. A file's ordinals count from 1. */
  firstOrdinal: number;
  /** Each record's parent's ordinal, or 0. */
  parents: Float64Array;
  /** Every finding made while this batch was judged, unfolded, if the reading asked for `each`. */
  findings: Finding[];
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function lineOf(batch: Batch, record: number): number {
  return batch.firstLine + batch.index[record * ENTRY + LINE]!;
}

/** A text cell's value, or an invalid cell's text as sent. */
export function cellText(batch: Batch, rows: Rows, cell: number): string {
  const source = rows.states[cell] === VALUE ? batch.bytes : batch.heap;
  return source.toString('utf8', rows.spans[2 * cell], rows.spans[2 * cell + 1]);
}

export function wideNumber(batch: Batch, rows: Rows, cell: number): Exact {
  return exact(BigInt(cellText(batch, rows, cell)));
}

/** One cell, for code that is not in a hurry. An empty, absent or invalid one is null. */
export function cellValue(batch: Batch, rows: Rows, cell: number, type: ValueType): Value {
  const state = rows.states[cell]!;
  if (state > HEAP) return null;
  if (type.kind === 'text') return cellText(batch, rows, cell);
  if (state === HEAP) return wideNumber(batch, rows, cell);
  return type.kind === 'flag' ? rows.numbers[cell] === 1 : rows.numbers[cell]!;
}

/** Some rows of a query's result, column by column. */
export interface ColumnPage {
  readonly count: number;
  readonly columns: readonly PageColumn[];
}

/**
 * A row's state is `VALUE` for a number in `numbers`, held as a `Value` of `type` is; `HEAP` for text, or any value in
 * its plain form, from `spans[2 * row]` up to `spans[2 * row + 1]` of `text`; and `EMPTY` for null.
 */
export interface PageColumn {
  readonly type: ValueType;
  readonly states: Uint8Array;
  readonly numbers: Float64Array;
  readonly spans: Int32Array;
  readonly text: DataView;
}

/** Readable bytes past a page's last text, so that it can be copied four bytes at a time. */
export const TEXT_MARGIN = 4;
