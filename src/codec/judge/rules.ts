import type { Field, Layout, LayoutExpression, Message, Rule, Target } from '../../contract/model.ts';
import { fieldNamed, targetsOf } from '../../contract/uses.ts';
import { absolute, add, type Exact, negate } from '../../expression/exact.ts';
import { referencesOf } from '../../expression/tree.ts';
import { isNumeric, type Value, type ValueType, valueText } from '../../expression/value.ts';
import type { Words } from './parts.ts';
import { MASK, shortened } from './wording.ts';

type Values = readonly (Value | undefined)[];

/** Words the findings of `check` and `equals`, with sensitive values masked. */
export class RuleWording {
  private readonly layout: Layout;
  private readonly fill: (message: Message) => Values;
  private readonly wary: boolean;

  /** A `wary` one masks every value, for a record in which a sensitive one may have strayed. */
  constructor(layout: Layout, fill: (message: Message) => Values, wary = false) {
    this.wary = wary;
    this.layout = layout;
    this.fill = fill;
  }

  isSecret(expression: LayoutExpression | undefined): boolean {
    const { records, aggregates } = this.layout;
    return (
      this.wary ||
      targetsOf([expression]).some((target) => {
        if (target.of === 'aggregate')
          return (
            aggregates[target.index]!.name !== 'count' &&
            aggregates[target.index]!.feeds.some(({ value }) => this.isSecret(value))
          );
        if (target.of !== 'field' && target.of !== 'previous') return false;
        const field = fieldNamed(records[target.record]!, target.field);
        // A value that is derived from a sensitive one is sensitive too. A running total reads itself through `previous`.
        const sources = targetsOf([field.value]).filter((source) => source.of === 'field');
        return (
          field.sensitive ||
          sources.some((source) => this.isSecret({ node: 'reference', type: field.type, target: source }))
        );
      })
    );
  }

  shown(value: Value | undefined, type: ValueType, secret: boolean): string {
    if (value === null || value === undefined) return value === null ? '' : '?';
    return secret ? MASK : shortened(valueText(value, type));
  }

  readonly message = (message: Message, found: string): string => {
    const values = this.fill(message);
    return message
      .map((part, i) =>
        typeof part === 'string'
          ? part
          : 'node' in part
            ? this.shown(values[i], part.type, this.isSecret(part))
            : found,
      )
      .join('');
  };

  private nameOf(target: Target, owner: number): string {
    if (target.of === 'field')
      return target.record === owner ? target.field : `${this.layout.records[target.record]!.name}.${target.field}`;
    if (target.of === 'aggregate') return `the ${this.layout.aggregates[target.index]!.name}`;
    return 'field' in target ? `${target.of}.${target.field}` : `${target.of}()`;
  }

  /** `read` has the value of each name in the rule. */
  check(rule: Rule, owner: number, field: Field | undefined, read: Values): Words {
    const named = referencesOf(rule.expression).map(
      (reference, i) =>
        [this.nameOf(reference.target, owner), this.shown(read[i], reference.type, this.isSecret(reference))] as const,
    );
    const found = [...new Set(named.map(([name, value]) => `${name} is ${value || 'empty'}`))].join(', ');
    const own = rule.message ?? field?.messages.check ?? field?.messages.any;
    const marked = named.find(([name]) => name === field?.name)?.[1] ?? '';
    const expected = rule.text.replace(/\s+/g, ' ');
    return { message: own ? this.message(own, marked) : `The check \`${expected}\` fails: ${found}`, expected, found };
  }

  equals(rule: Rule, field: Field, actual: NonNullable<Value>, wanted: NonNullable<Value>): Words {
    const secret = field.sensitive || this.isSecret(rule.expression);
    const [found, expected] = [this.shown(actual, field.type, secret), this.shown(wanted, field.type, secret)];
    let cause: string | undefined;
    if (rule.code === 'total' && isNumeric(field.type) && !secret) {
      const gap = add(actual as Exact, negate(wanted as Exact));
      const counts = targetsOf([rule.expression]).every(
        (target) => target.of === 'aggregate' && this.layout.aggregates[target.index]!.name === 'count',
      );
      const guess = counts ? (gap > 0 ? ', so records may be missing' : ', so records may be extra') : '';
      cause = `it is ${valueText(absolute(gap), field.type)} too ${gap > 0 ? 'high' : 'low'}${guess}`;
    }
    const own = field.messages[rule.code] ?? field.messages.any;
    const source =
      rule.code === 'total' ? 'the records come to' : /^[\w.]+$/.test(rule.text) ? `${rule.text} is` : 'it should be';
    return {
      message: own
        ? this.message(own, found)
        : `${field.name} is ${found}, but ${source} ${expected}${cause ? `; ${cause}` : ''}`,
      expected,
      found,
      cause,
    };
  }
}
