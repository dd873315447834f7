import { readFileName } from '../../codec/file-name.ts';
import type { Report } from '../../codec/report.ts';
import { writeRows } from '../../codec/write/write.ts';
import type { Field, Layout } from '../../contract/model.ts';
import { conditionsOf, filling } from './conditions.ts';
import { type Demands, noDemands } from './demands.ts';
import { type Naming, sampleName } from './name.ts';
import { Paths } from './paths.ts';
import { Placer, type Rules } from './placer.ts';
import { Scene } from './scene.ts';
import { Walk } from './walk.ts';

export interface Order extends Naming {
  readonly records: number;
  /** A record type that must be in the file. */
  readonly wanted?: number;
  /** A field that each record of that type must fill. */
  readonly filled?: Field;
  /** A rule, or a field with a condition in `required`, that is to fail once. */
  readonly fault?: object;
}

/** One way to make a file. It gives the same rows each time that it is asked. */
export interface Draft {
  readonly name: string;
  rows(): Generator<string>;
  /** How the last reading of the rows went. */
  outcome(): { records: number; unmet: string[]; obstacles: string[]; served: boolean };
}

const ATTEMPTS = 24;
/** So many records of a draft are made to see whether its name and its header leave a way on. */
const TRIAL_RECORDS = 300;
const PIECE_LENGTH = 1 << 18;

function* pieces(rows: Iterable<string>): Generator<Buffer> {
  let piece = '';
  for (const row of rows) {
    piece += row;
    if (piece.length < PIECE_LENGTH) continue;
    yield Buffer.from(piece);
    piece = '';
  }
  yield Buffer.from(piece);
}

/** Writes a draft through the layout's writer, which works out the totals and reads the result back. */
export function writeDraft(layout: Layout, draft: Draft, keep: (bytes: Buffer) => unknown): Promise<Report> {
  return writeRows(layout, draft.name, () => pieces(draft.rows()), keep);
}

export async function bytesOf(layout: Layout, draft: Draft): Promise<{ bytes: Buffer; report: Report }> {
  const kept: Buffer[] = [];
  const report = await writeDraft(layout, draft, (bytes) => kept.push(Buffer.from(bytes)));
  return { bytes: Buffer.concat(kept), report };
}

/** Makes the samples of one layout, one at a time. */
export class Sampler {
  readonly layout: Layout;
  readonly demands: Demands;
  private readonly scene: Scene;
  private readonly paths: Paths;
  private readonly rules: Rules;

  constructor(layout: Layout, demands = noDemands()) {
    const { conditions, goals } = conditionsOf(layout);
    this.layout = layout;
    this.demands = demands;
    this.scene = new Scene(layout);
    this.paths = new Paths(layout);
    this.rules = { conditions: [...conditions, ...demands.conditions], goals };
  }

  private attempt(order: Order, attempt: number, rules = this.rules): Draft {
    const { layout, demands, scene, paths } = this;
    const { day, records, wanted, fault } = order;
    const name = sampleName(layout, order, attempt);
    const setting = { layout, demands, scene, day, records, seed: order.seed * ATTEMPTS + attempt };
    let placer: Placer;
    let walk: Walk;
    return {
      name,
      rows() {
        placer = new Placer(setting, rules, fault);
        scene.start(readFileName(layout, name).file);
        walk = new Walk(setting, paths, placer, wanted);
        return walk.rows();
      },
      outcome: () => ({
        records: walk.made,
        unmet: [...placer.unmet],
        obstacles: [...new Set([...placer.obstacles.values()].flat())],
        served: (wanted === undefined || walk.found > 0) && !placer.owesFault,
      }),
    };
  }

  /** The drafts that break no rule but the one asked for, as far as their first records show. */
  *drafts(order: Order): Generator<Draft> {
    const more = order.filled ? [filling(this.layout.records[order.wanted!]!, order.filled)] : [];
    const rules = { ...this.rules, conditions: [...this.rules.conditions, ...more] };
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const draft = this.attempt(order, attempt, rules);
      const rows = draft.rows();
      while (!rows.next().done && draft.outcome().records < TRIAL_RECORDS);
      const { unmet, served } = draft.outcome();
      if (unmet.length === 0 && served) yield draft;
    }
  }

  /** The first sound draft that has what was asked, or else one that will show what stands in the way. */
  best(order: Order): Draft {
    let best: Draft | undefined;
    let tried = 0;
    for (const draft of this.drafts(order)) {
      if (!best || draft.outcome().records > best.outcome().records) best = draft;
      if (best.outcome().records >= Math.min(order.records, TRIAL_RECORDS) || ++tried > 3) break;
    }
    return best ?? this.attempt(order, 0);
  }
}
