import { usesName } from '../codec/write/writer.ts';
import type { Layout as Model } from '../contract/model.ts';
import type { FieldValue } from '../expression/value.ts';
import { Failure } from '../finding/failure.ts';
import type { Finding } from '../finding/finding.ts';
import { Reader } from '../reading/reader.ts';
import type { Source } from '../reading/source.ts';
import { type Input, sourceOf } from './input.ts';
import { Reading } from './reading.ts';
import type { Records } from './rows.ts';
import { type Verdict, verdictOf } from './verdict.ts';
import type { Destination, Encoded, WriteOptions, Written } from './writing.ts';

/** A layout's records as they are read, and as they are given for writing. `waybill types` makes these. */
export interface LayoutTypes {
  readonly read: { readonly _record: string };
  readonly write: object;
}

export interface Untyped {
  readonly read: { readonly _record: string; readonly _line: number; [field: string]: FieldValue | undefined };
  readonly write: { readonly _record?: string; readonly [field: string]: FieldValue | undefined };
}

export interface CheckOptions {
  /** The file's name, for a layout with `name`. By default it is that of the path or the `File`. */
  readonly name?: string;
}

export interface ReadOptions extends CheckOptions {
  /**
   * Hears each error, and lets the reading go on without the record at fault and those that belong to it.
   * An error of the whole file, such as a missing trailer, still throws `Rejected`.
   */
  readonly onError?: (finding: Finding) => void;
}

/** Its workers start only for large files, and never keep a process alive. */
const reader = new Reader();

/** A compiled layout. It can serve any number of files at once. */
export class Layout<Types extends LayoutTypes = Untyped> {
  readonly name: string;
  readonly #model: Model;
  /** For bytes that have no name to judge. */
  readonly #nameless?: Model;

  /** @internal */
  constructor(model: Model) {
    this.name = model.name;
    this.#model = model;
    this.#nameless = usesName(model) ? undefined : { ...model, fileName: undefined };
  }

  #modelFor({ name }: Source): Model {
    const model = name === '' ? this.#nameless : this.#model;
    if (!model)
      throw new Failure('usage', `the rules of ${this.name} read the file's name, so give the option \`name\``);
    return model;
  }

  /** Reads the records. Nothing happens until the reading is used. */
  read(input: Input, { name, onError }: ReadOptions = {}): Reading<Types['read']> {
    const source = sourceOf(input, name);
    const model = this.#modelFor(source);
    return new Reading(model, reader.read(model, source, { values: true, each: onError !== undefined }), onError);
  }

  /** Judges a file and makes no records. Bad data is no exception here: look at `status`. */
  async check(input: Input, { name }: CheckOptions = {}): Promise<Verdict> {
    const source = sourceOf(input, name);
    const [report] = await reader.check(this.#modelFor(source), [source]);
    return verdictOf(report!);
  }

  /** Writes a file, with its padding, counts, totals and name worked out. It throws `Rejected`, and writes nothing, if a record is wrong. */
  async write(records: Records<Types['write']>, to: Destination, options: WriteOptions = {}): Promise<Written> {
    return (await import('./writing.ts')).write(this.#model, records, to, options);
  }

  /** The same, in memory. */
  async encode(records: Records<Types['write']>, options: WriteOptions = {}): Promise<Encoded> {
    return (await import('./writing.ts')).encode(this.#model, records, options);
  }
}
