// Reads one file under two layouts in step, a batch of each at a time, for the first value that differs.

import { type Batch, cellValue, ENTRY, lineOf, ROW, TYPE } from '../../codec/batch.ts';
import { MASK } from '../../codec/judge/wording.ts';
import type { Reading } from '../../codec/read.ts';
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { isNumeric, type Value, valueText } from '../../expression/value.ts';
import { json } from './change.ts';
import { holdersOf } from './structure.ts';

export interface Difference {
  readonly line: number | null;
  readonly message: string;
}

/**
 * Whether a value may be shown unless its own field is sensitive. Where the layouts disagree on where the secrets lie,
 * any field of one may hold another's.
 */
export function agreeOnSecrets(layouts: readonly Layout[]): boolean {
  const secretsOf = ({ records, framing, encoding }: Layout): string => {
    const secrets = records.flatMap(({ name, items, identifiers }) =>
      items.flatMap((item, at) =>
        item.item === 'field' && item.sensitive
          ? [[name, at, item.location, identifiers.map(({ constants }) => constants)]]
          : [],
      ),
    );
    return json(secrets.length > 0 && [framing, encoding, secrets]);
  };
  return new Set(layouts.map(secretsOf)).size === 1;
}

class Cursor {
  batch?: Batch;
  at = 0;
  ended = false;
  private readonly batches: AsyncIterator<Batch>;
  private readonly layout: Layout;
  private readonly compared: readonly boolean[];

  /** A repeat that only one layout has would put every record after it out of step. */
  constructor(reading: Reading, layout: Layout, other: Layout) {
    this.batches = reading[Symbol.asyncIterator]();
    this.layout = layout;
    this.compared = layout.records.map(
      ({ name, index }) => holdersOf(layout, index).length === 0 || other.records.some((type) => type.name === name),
    );
  }

  /** The type of the next record to compare in this batch, if it has one. */
  peek(): RecordType | undefined {
    for (; this.batch && this.at < this.batch.count; this.at++) {
      const type = this.batch.index[this.at * ENTRY + TYPE]!;
      if (this.compared[type]) return this.layout.records[type];
    }
    return undefined;
  }

  async fill(): Promise<void> {
    while (!this.ended && !this.peek()) {
      const { done, value } = await this.batches.next();
      [this.batch, this.at, this.ended] = [value, 0, done === true];
    }
  }

  value({ index }: RecordType, { cell, type }: Field): Value {
    const rows = this.batch!.rows[index]!;
    return cellValue(this.batch!, rows, this.batch!.index[this.at * ENTRY + ROW]! * rows.stride + cell, type);
  }

  async drain(): Promise<void> {
    while (!this.ended) this.ended = (await this.batches.next()).done === true;
  }

  async close(): Promise<void> {
    await this.batches.return?.();
  }
}

const textOf = (value: Value, { type }: Field): string =>
  value === null ? 'empty' : type.kind === 'text' ? json(value) : valueText(value, type);

function isSame(was: Value, old: Field, is: Value, fresh: Field): boolean {
  if (was === null || is === null) return was === is;
  if (old.type.kind === fresh.type.kind && old.type.scale === fresh.type.scale) return was === is;
  if (!isNumeric(old.type) || !isNumeric(fresh.type)) return false;
  return BigInt(was) * 10n ** BigInt(fresh.type.scale) === BigInt(is) * 10n ** BigInt(old.type.scale);
}

function sharedFields(old: Layout, fresh: Layout): [Field, Field][][] {
  return old.records.map(({ name, fields }) => {
    const others = fresh.records.find((type) => type.name === name)?.fields ?? [];
    return fields.flatMap((field) =>
      others.filter((other) => other.name === field.name).map((other): [Field, Field] => [field, other]),
    );
  });
}

async function walk(
  old: Cursor,
  fresh: Cursor,
  shared: [Field, Field][][],
  mayShow: boolean,
): Promise<Difference | undefined> {
  for (; ; old.at++, fresh.at++) {
    if (!old.peek()) await old.fill();
    if (!fresh.peek()) await fresh.fill();
    const [was, is] = [old.peek(), fresh.peek()];
    if (!was && !is) return undefined;
    const line = was ? lineOf(old.batch!, old.at) : lineOf(fresh.batch!, fresh.at);
    if (!was || !is || was.name !== is.name)
      return { line, message: `the record was ${was?.name ?? 'not read'}, and would be ${is?.name ?? 'not read'}` };
    for (const [before, after] of shared[was.index]!) {
      const [a, b] = [old.value(was, before), fresh.value(is, after)];
      if (isSame(a, before, b, after)) continue;
      const [from, to] =
        mayShow && !before.sensitive && !after.sensitive ? [textOf(a, before), textOf(b, after)] : [MASK, MASK];
      return { line, message: `${was.name}.${before.name} was ${from}, and would be ${to}` };
    }
  }
}

/** Reads both to the end, so that their reports are whole. Only the fields that both layouts have are compared. */
export async function firstDifference(
  old: Layout,
  fresh: Layout,
  readings: readonly [Reading, Reading],
  mayShow: boolean,
): Promise<Difference | undefined> {
  const cursors = [new Cursor(readings[0], old, fresh), new Cursor(readings[1], fresh, old)] as const;
  try {
    const difference = await walk(...cursors, sharedFields(old, fresh), mayShow);
    for (const cursor of cursors) await cursor.drain();
    return difference;
  } finally {
    await Promise.allSettled(cursors.map((cursor) => cursor.close()));
  }
}
