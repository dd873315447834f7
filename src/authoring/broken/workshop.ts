// The ways to come by a file that is nearly right.
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { bytesOf, type Draft, type Order, type Sampler } from '../sample/sampler.ts';
import { lenient, withEveryTotal } from './bent-layouts.ts';
import type { Made } from './break.ts';
import { type FieldSpot, Specimen } from './specimen.ts';

const MOST_DRAFTS = 4;
const MOST_PLACES = 4;

export class Workshop {
  readonly layout: Layout;
  readonly lenient: Layout;
  private readonly sampler: Sampler;
  private readonly order: Order;
  private readonly whole: Layout;
  private readonly placing: Layout;
  private readonly made: Specimen[] = [];

  constructor(sampler: Sampler, order: Order) {
    this.sampler = sampler;
    this.order = order;
    this.layout = sampler.layout;
    this.lenient = lenient(this.layout);
    this.whole = withEveryTotal(this.layout);
    this.placing = { ...this.layout, placesEveryField: true };
  }

  /** Files written under other layouts, from rows that `edit` may change first. */
  async *written(
    layouts: readonly Layout[],
    asked: Partial<Order>,
    edit = (draft: Draft) => draft,
  ): AsyncGenerator<Made> {
    let drafts = 0;
    for (const draft of this.sampler.drafts({ ...this.order, ...asked })) {
      for (const layout of layouts) {
        const { bytes, report } = await bytesOf(layout, edit(draft));
        if (report.errors === 0) yield { name: draft.name, bytes };
      }
      if (++drafts === MOST_DRAFTS) return;
    }
  }

  /** Files whose first record of a type has another plain value in one field, or none, with totals to match. */
  rewritten(record: RecordType, field: Field, value: (own: string) => string | undefined): AsyncGenerator<Made> {
    const edit = (draft: Draft): Draft => ({
      ...draft,
      *rows() {
        const rows = [...draft.rows()].map((row) => JSON.parse(row));
        const first = rows.find((row) => row._record === record.name);
        first[field.name!] = value(first[field.name!] ?? '');
        yield* rows.map((row) => `${JSON.stringify(row)}\n`);
      },
    });
    return this.written([this.lenient], { wanted: record.index, filled: field }, edit);
  }

  /** Valid files: those at hand first, and then new ones. */
  async *specimens(asked: Partial<Order> = {}): AsyncGenerator<Specimen> {
    yield* [...this.made];
    for await (const made of this.written([this.whole], asked)) {
      const specimen = await Specimen.of(this.placing, made);
      if (!specimen.isClean) continue;
      this.made.push(specimen);
      yield specimen;
    }
  }

  /** A few places where a field has a value in a valid file. */
  async *places(record: RecordType, field: Field): AsyncGenerator<[Specimen, FieldSpot]> {
    let found = 0;
    for await (const specimen of this.specimens({ wanted: record.index, filled: field })) {
      const spots = specimen.spots.filter((spot) => spot.record === record).flatMap((spot) => spot.fields);
      for (const spot of spots
        .filter((one) => one.field === field && (one.value !== null || field.mustBeBlank))
        .slice(0, 2)) {
        yield [specimen, spot];
        if (++found === MOST_PLACES) return;
      }
    }
  }
}
