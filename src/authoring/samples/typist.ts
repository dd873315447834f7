// The type that a column's or an element's values show.

import { type Mark, numberReadings } from '../../codec/types/loose-number.ts';
import { namesCode } from '../names.ts';
import type { ItemSketch, Keys } from '../sketch.ts';
import { type DateOrder, fitting, type Spelling } from './moments.ts';
import type { Seen } from './seen.ts';

const FLAGS = [
  ['Y', 'N'],
  ['true', 'false'],
  ['TRUE', 'FALSE'],
  ['True', 'False'],
  ['Yes', 'No'],
  ['yes', 'no'],
] as const;
/** Works out types, with what all the values of some samples show together. */
export class Typist {
  /** The layout's own keys that the types rest on. */
  readonly settings: { date_order?: DateOrder; decimal_mark?: Mark } = {};
  private readonly loose: boolean;
  private readonly given?: DateOrder;
  private readonly shown?: DateOrder;

  constructor(all: readonly Seen[], loose: boolean, given?: DateOrder) {
    this.loose = loose;
    this.given = given;
    const orders = all
      .filter(({ values }) => [...values].every((text) => /\d\D/.test(text)))
      .map((seen) => this.ordersOf(this.moments('', seen)));
    const shown = new Set(orders.flatMap((own) => (own.length === 1 ? own : [])));
    this.shown = shown.size === 1 ? [...shown][0] : undefined;
  }

  private ordersOf(found: readonly Spelling[]): DateOrder[] {
    return [...new Set(found.flatMap(({ order }) => (order ? order : [])))];
  }

  private moments(name: string, { values }: Seen): Spelling[] {
    const texts = [...values];
    const isDigits = texts.some((text) => /^\d+$/.test(text));
    if (texts.length === 0 || (isDigits && !/date|time|day|dob|_at$|_on$|created|updated/.test(name))) return [];
    return fitting(texts, this.loose).filter(
      ({ keys }) => !isDigits || (keys.type === 'time') === (/time$/.test(name) && texts[0]!.length === 6),
    );
  }

  private moment(found: readonly Spelling[], example: string): [Keys, string?] {
    const orders = this.ordersOf(found);
    const order = orders.length > 1 ? (this.given ?? this.shown) : orders[0];
    if (orders.length > 1 && !order)
      return [
        {},
        `In ${example} either the day or the month may come first, and no value shows which. It is kept as text: infer again with --date-order day-first or month-first.`,
      ];
    const { keys, loose } = found.find((spelling) => spelling.order === order)!;
    if (loose && order) this.settings.date_order = order;
    const doubts = [
      orders.length > 1 &&
        !this.given &&
        `The ${order!.replace('-', ' is taken to come ')}, as it does in another column.`,
      /(?<!y)yy(?!y)/.test(keys.format ?? '') && 'The year is taken to come last, and to be from 1970 to 2069.',
    ];
    return [keys, doubts.filter(Boolean).join(' ') || undefined];
  }

  private number(name: string, texts: readonly string[]): [Keys, string?] | undefined {
    const isDigits = texts.every((text) => /^\d+$/.test(text));
    const padded = texts.find((text) => /^0\d/.test(text));
    const isUniform =
      texts.every(({ length }) => length > 5 && length === texts[0]!.length) &&
      !/amount|total|balance|price|value|count|qty|quantity/.test(name);
    if (isDigits && (padded || isUniform || namesCode(name) || texts.some(({ length }) => length > 15)))
      return [
        {},
        `${padded ?? texts[0]} is taken for a code, and kept as text${padded ? ' with its leading zeros' : ''}.`,
      ];
    if (namesCode(name) || !(this.loose || texts.every((text) => /^[-+]?\d+(\.\d+)?$/.test(text)))) return undefined;
    const readings = texts.map((text) => numberReadings(text).readings);
    const { decimal_mark: known } = this.settings;
    const marks = (known ? [known] : this.loose ? (['.', ','] as const) : (['.'] as const)).filter((mark) =>
      readings.every((own) => own[mark] !== undefined),
    );
    const doubtful = marks.length > 1 ? texts.find((_, i) => readings[i]!['.'] !== readings[i]![',']) : undefined;
    if (doubtful)
      return [
        {},
        `${doubtful} may have decimals or thousands, so it is kept as text. Set \`decimal_mark\`, \`type: decimal\` and \`scale\`.`,
      ];
    const [mark] = marks;
    if (!mark || readings.some((own) => own[mark]!.length > 18)) return undefined;
    if (this.loose && texts.some((text) => /[.,]/.test(text))) this.settings.decimal_mark = mark;
    const scale = Math.max(...readings.map((own) => own[mark]!.split('.')[1]?.length ?? 0));
    return [scale ? { type: 'decimal', scale } : { type: 'integer' }];
  }

  private keys(name: string, seen: Seen): [Keys, string?] {
    const texts = [...seen.values];
    if (texts.length === 0) return [{}, 'No sample has a value here, so it is text.'];
    const flags = FLAGS.find((pair) => texts.every((text) => (pair as readonly string[]).includes(text)));
    if (flags && (texts.length === 2 || flags[0] !== 'Y'))
      return [{ type: 'flag', flags: flags[0] === 'Y' ? undefined : [...flags] }];
    const moments = this.moments(name, seen);
    return moments.length ? this.moment(moments, texts[0]!) : (this.number(name, texts) ?? [{}]);
  }

  /** `records` is how many could have held a value. */
  field(name: string, place: Keys, seen: Seen, records: number): ItemSketch {
    const [keys, guess] = this.keys(name, seen);
    return {
      keys: { name, ...place, ...keys, optional: seen.filled < records || undefined },
      guesses: guess ? [guess] : [],
    };
  }
}

export const SAMPLE_GUESS =
  'A field is required if every sample fills it, and a number has as many decimals as the samples show.';
