// In a wide record, fields that are alike share their compiled code. V8 took 0.7 s to optimise 200 apart, and
// meanwhile ran each a hundred times more slowly.
import { isDeepStrictEqual } from 'node:util';
import type { RecordType } from '../contract/model.ts';
import { type Code, js, run } from '../expression/code.ts';
import type { FieldEntry } from './fields.ts';

const MOST_APART = 48;

export const isWide = ({ fields }: RecordType): boolean => fields.length > MOST_APART;

/** Runs a model's code on the cells of the field in hand. */
export const shifted = (code: Code): Code =>
  js`const firstState = z + shift, firstCell = c + shift; { const z = firstState, c = firstCell; ${code} }`;

interface Model<Made> {
  readonly traits: object;
  readonly cell: number;
  make(id: number, shift: number, own?: number): Made;
}

export class Alike<Made> {
  private readonly models: Model<Made>[] = [];

  /**
   * A field's function. `source` gives it for the first of those alike, and may use each one's `id`, its `shift`
   * and its `own` number. `also` has whatever else `source` depends on, such as the field's place or its rules.
   */
  of({ id, field, record }: FieldEntry, also: unknown, source: () => Code, own?: number): Made {
    const { name, description, location, cell, ...rest } = field;
    const traits = { ...rest, record: record.index, named: cell >= 0, also };
    let model = isWide(record) ? this.models.find((other) => isDeepStrictEqual(other.traits, traits)) : undefined;
    if (!model) {
      model = { traits, cell, make: run(js`return (id, shift, own) => ${source()};`) };
      this.models.push(model);
    }
    return model.make(id, cell - model.cell, own);
  }
}
