// Merges the stages' rows into each file's records. Every stage is in its parents' order, so each is read once.
import type { Batch } from '../codec/batch.ts';
import { EMPTY } from '../codec/batch.ts';
import { ColumnFeed, type Recipe, TILE_ROWS } from '../codec/write/column-feed.ts';
import { textAt } from '../codec/write/column-fields.ts';
import type { Formula } from '../contract/interface/model.ts';
import type { Layout } from '../contract/model.ts';
import type { Filling, MessageType, Part } from '../contract/send/model.ts';
import { literalOf } from '../expression/operator.ts';
import { Cursor, wholeAt } from './cursor.ts';
import { DirectCursor } from './direct-cursor.ts';
import { PagedCursor } from './paged-cursor.ts';
import { formulaSql } from './sql.ts';
import type { Stage, Staged } from './stage.ts';

interface RecordNode {
  readonly recipe: Recipe;
  /** The column that says whether it is written, or -1. */
  readonly where: number;
  readonly nodes: readonly Node[];
}

interface RowsNode {
  readonly cursor: Cursor;
  readonly due: boolean;
  readonly nodes: readonly Node[];
}

type Node = RecordNode | RowsNode;

/** Yields a batch that is full, or a cursor that must load before it goes on. */
type Walk = Generator<Batch | Cursor, void>;

/** Compiled code is only fast once V8 has watched it run, so a feed outlasts its transaction. */
const feeds = new WeakMap<Layout, Map<string, ColumnFeed>>();

function feedFor({ layout, mendsXml }: MessageType, owner?: string): ColumnFeed {
  if (owner === undefined) return new ColumnFeed(layout, mendsXml);
  const known = feeds.get(layout) ?? new Map<string, ColumnFeed>();
  const key = JSON.stringify([owner, mendsXml]);
  if (!known.has(key)) feeds.set(layout, known.set(key, new ColumnFeed(layout, mendsXml)));
  return known.get(key)!;
}

/** The files of one staged message type, in turn. A record's line is the number of its due row, or 0. */
export class Content {
  private readonly feed: ColumnFeed;
  private readonly staged: Staged;
  private readonly files: Cursor;
  private readonly cursors: Cursor[] = [];
  private readonly nodes: readonly Node[];
  private readonly naming: readonly (readonly [string, number])[];
  /** Where the cursors stood as the file in hand began. */
  private begun: number[] = [];
  private skipped: ReadonlySet<number> = new Set();

  /** Only one `Content` of an `owner` may be in use at a time. One with none shares nothing. */
  constructor(message: MessageType, staged: Staged, owner?: string) {
    this.feed = feedFor(message, owner);
    this.staged = staged;
    this.files = new PagedCursor(staged.files);
    this.files.number = 0;
    this.nodes = this.nodesOf(message.parts, staged.files, this.files);
    this.naming = message.fileName.flatMap(({ field, value }) =>
      typeof value === 'string' ? [] : [[field.name!, this.files.select(formulaSql(staged.files, value))] as const],
    );
  }

  /** Moves to the next file, and gives its number. Undefined after the last. */
  async next(): Promise<number | undefined> {
    const { files } = this;
    this.begun = this.cursors.map(({ number }) => number);
    for (files.number++; !files.ended; files.number++) {
      if (!files.loaded) await files.load();
      if (files.place >= 0) return files.number;
    }
    return undefined;
  }

  /** The fields of the file's name that its rows give, in their plain form. */
  nameValues(): Map<string, string> {
    const { columns, place } = this.files;
    const given = this.naming.filter(([, column]) => columns[column]!.states[place] !== EMPTY);
    return new Map(given.map(([name, column]) => [name, textAt(columns[column]!, place)]));
  }

  /** The file in hand, less the due rows that are `skipped`. It can be asked for again. */
  async *batches(constants: Readonly<Record<string, string>>, skipped: ReadonlySet<number>): AsyncGenerator<Batch> {
    for (const [at, cursor] of this.cursors.entries()) cursor.number = this.begun[at]!;
    this.skipped = skipped;
    this.feed.start(constants);
    const line = this.staged.files === this.staged.due ? this.files.number : 0;
    let whole = false;
    try {
      for (const step of this.inside(this.nodes, this.files, line)) {
        if (step instanceof Cursor) await step.load();
        else yield step;
      }
      whole = true;
    } finally {
      for (const cursor of this.cursors) await cursor.close(whole);
    }
    yield this.feed.finish();
  }

  private nodesOf(parts: readonly Part[], stage: Stage, cursor: Cursor): Node[] {
    const test = (condition: Formula, value: string): string =>
      `case when ${formulaSql(stage, condition)} then ${value}`;
    const inlet = ({ field: { cell }, value, when }: Filling) => {
      if (typeof value === 'string') return { cell, constant: value };
      const text = literalOf(value.tree);
      if (typeof text === 'string' && !when) return { cell, text };
      const sql = formulaSql(stage, value);
      return { cell, column: cursor.select(when ? `${test(when, sql)} end` : sql) };
    };
    return parts.map((part) => {
      if (part.of === 'record') {
        const where = part.where ? cursor.select(`${test(part.where, '1')} else 0 end`) : -1;
        const recipe = this.feed.recipe(part.position, part.fillings.map(inlet));
        return { recipe, where, nodes: this.nodesOf(part.parts, stage, cursor) };
      }
      const inner = this.staged.sources.get(part.source)!;
      const own = inner.direct ? new DirectCursor(inner) : new PagedCursor(inner);
      this.cursors.push(own);
      return { cursor: own, due: inner === this.staged.due, nodes: this.nodesOf(part.parts, inner, own) };
    });
  }

  /** Writes some nodes for the row that `cursor` has in hand. */
  private *inside(nodes: readonly Node[], cursor: Cursor, line: number): Walk {
    const { feed } = this;
    for (const node of nodes) {
      if ('cursor' in node) {
        yield* this.rows(node, cursor.number, line);
        continue;
      }
      if (node.where >= 0 && wholeAt(cursor.columns[node.where]!, cursor.place) === 0) continue;
      if (feed.isFull(node.recipe.type)) yield feed.take();
      feed.add(node.recipe, cursor, 1, line, 0);
      if (node.nodes.length > 0) yield* this.inside(node.nodes, cursor, line);
    }
  }

  private *rows({ cursor, due, nodes }: RowsNode, parent: number, line: number): Walk {
    const { feed, skipped } = this;
    // Most rows are one record with nothing inside it, and are not worth a generator each.
    const [first] = nodes as [RecordNode];
    const leaf = nodes.length === 1 && first.recipe && first.where < 0 && first.nodes.length === 0;
    const skips = due && skipped.size > 0;
    const most = leaf && first.recipe.inRuns && !skips ? TILE_ROWS : 1;
    while (!cursor.ended) {
      if (!cursor.loaded) yield cursor;
      const { number } = cursor;
      const owner = cursor.parentAt(cursor.at);
      if (owner > parent) return;
      const wanted = owner === parent && !(skips && skipped.has(number));
      const count = wanted ? cursor.runOf(parent, most) : 1;
      if (wanted && leaf && feed.isFull(first.recipe.type)) yield feed.take();
      if (wanted && leaf) feed.add(first.recipe, cursor, count, due ? number : line, Number(due));
      else if (wanted) yield* this.inside(nodes, cursor, due ? number : line);
      cursor.number += count;
    }
  }
}
