// The other companies: what they have handed in, and what they have taken. The checker's expectations come from here.
import { createHash } from 'node:crypto';
import type { Places } from './places.ts';

export const sha256 = (bytes: Buffer | string): string => createHash('sha256').update(bytes).digest('hex');

/** What the ledger should say of a file in one interface. */
interface Outcome {
  readonly status: string;
  /** When the same bytes come again. By default, `duplicate`. */
  readonly again?: string;
  readonly read?: number;
  readonly rejected?: number;
}

export interface Input {
  readonly place: string;
  readonly name: string;
  readonly text: string;
  /** By interface. */
  readonly outcomes: Readonly<Record<string, Outcome>>;
}

export interface Fed extends Input {
  readonly hash: string;
  times: number;
  at: number;
}

export interface Received {
  readonly place: string;
  readonly name: string;
  readonly text: string;
  readonly hash: string;
  readonly order: number;
}

const TAKES = { outbox: /\.XML$/, exchange: /\.pay$/, polfs: /\.ack$/ };
/** A file that comes again with the same time is the same delivery. S3 has seconds, and an FTP listing may have minutes. */
const [LEAST_AGE, HOUR] = [2000, 3_600_000];

export class Partner {
  readonly fed: Fed[] = [];
  readonly received: Received[] = [];
  readonly places: Places;

  constructor(places: Places) {
    this.places = places;
    for (const [place, names] of Object.entries(TAKES))
      places.take(place, names, ({ name, bytes, order }) =>
        this.received.push({ place, name, text: String(bytes), hash: sha256(bytes), order }),
      );
  }

  async give(input: Input): Promise<Fed> {
    await this.places.put(input.place, input.name, input.text);
    const fed = { ...input, hash: sha256(input.text), times: 1, at: Date.now() };
    this.fed.push(fed);
    return fed;
  }

  async giveAgain(fed: Fed): Promise<void> {
    await this.places.put(fed.place, fed.name, fed.text, new Date(Date.now() - fed.times * HOUR));
    Object.assign(fed, { times: fed.times + 1, at: Date.now() });
  }

  /** The files that are still in a place under the name that they were given, and those that are not. */
  async look(place: string): Promise<{ names: string[]; waiting: Fed[]; gone: Fed[] }> {
    const given = this.fed.filter((fed) => fed.place === place);
    const names = await this.places.list(place);
    const isThere = ({ name }: Fed): boolean => names.includes(name);
    return { names, waiting: given.filter(isThere), gone: given.filter((fed) => !isThere(fed)) };
  }

  /** One time in five, sends an earlier file again. */
  async perhapsRepeat(dice, gone: readonly Fed[]): Promise<void> {
    const old = gone.filter(
      ({ at, outcomes }) => Date.now() - at > LEAST_AGE && Object.values(outcomes)[0]!.status !== 'rejected',
    );
    if (old.length > 0 && dice.oneIn(5)) await this.giveAgain(dice.pick(old));
  }

  from(place: string): Received[] {
    return this.received.filter((file) => file.place === place);
  }
}
