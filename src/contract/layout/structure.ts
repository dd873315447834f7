import { ExpressionError } from '../../expression/tree.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Group, Position, Structure } from '../model.ts';
import { type Context, isField, type Open, type RecordDraft } from './draft.ts';
import { combine, many, once, parseStructure, type Term } from './grammar.ts';

type OpenPosition = Open<Position> & { next: number[] };
export type OpenStructure = Structure & { readonly groups: Open<Group>[] };

/** The positions at which a term can start and end. */
interface Ends {
  readonly first: readonly number[];
  readonly last: readonly number[];
  readonly empty: boolean;
}

const MAX_POSITIONS = 2000;

/** One record, or a choice of them, that must come exactly once. Only that can open a group. */
const canHead = (term: Term): boolean =>
  !term.optional && !term.repeats && (term.term === 'record' || (term.term === 'choice' && term.terms.every(canHead)));

/** Glushkov's construction: each mention of a record type is a position, linked to those that may follow it. */
class Builder {
  readonly positions: OpenPosition[] = [];
  readonly groups: Open<Group>[] = [{ parent: -1, depth: 0, implicit: false, held: false }];
  readonly mentions: number[] = [];
  private readonly nesting: number[] = [];
  private readonly records: readonly RecordDraft[];
  private readonly xml: boolean;

  constructor(records: readonly RecordDraft[], xml: boolean) {
    this.records = records;
    this.xml = xml;
  }

  private open(parent: number, implicit: boolean): number {
    return this.groups.push({ parent, depth: this.groups[parent]!.depth + 1, implicit, held: false }) - 1;
  }

  private link(from: readonly number[], to: readonly number[]): void {
    for (const position of from)
      this.positions[position]!.next = [...new Set([...this.positions[position]!.next, ...to])];
  }

  private chain(parts: readonly Ends[]): Ends {
    return parts.reduce((a, b) => {
      this.link(a.last, b.first);
      return {
        first: a.empty ? [...a.first, ...b.first] : a.first,
        last: b.empty ? [...a.last, ...b.last] : b.last,
        empty: a.empty && b.empty,
      };
    });
  }

  private record({ record, at }: Term & { term: 'record' }, outer: number, heads: boolean, repeats: boolean): Ends {
    const { items, model } = this.records[record]!;
    if (this.nesting.includes(record)) throw new ExpressionError(`\`${model.name}\` cannot be nested in itself`, at);
    if (this.positions.length > MAX_POSITIONS)
      throw new ExpressionError(`a structure is limited to ${MAX_POSITIONS} places`, at);
    const children = items.flatMap((item): Term[] =>
      isField(item) ? [] : [{ term: 'record', record: item.model.record, at, ...once }],
    );
    const group = children.length && !heads ? this.open(outer, !this.xml) : outer;
    const head = heads || group !== outer;
    const position = this.positions.push({ record, group, head, repeats: repeats && !head, next: [], last: false }) - 1;
    this.mentions.push(at);
    const own = { first: [position], last: [position], empty: false };
    if (!children.length) return own;
    this.nesting.push(record);
    const runs = (this.xml ? [combine('choice', children)] : children).map((child) =>
      this.build({ ...child, ...many }, group, false, false),
    );
    this.nesting.pop();
    return this.chain([own, ...runs]);
  }

  sequence(terms: readonly Term[], group: number, headed: boolean, repeats: boolean): Ends {
    return this.chain(terms.map((term, i) => this.build(term, group, headed && i === 0, repeats)));
  }

  build(term: Term, group: number, heads: boolean, outerRepeats: boolean): Ends {
    const repeats = outerRepeats || term.repeats;
    let ends: Ends;
    if (term.term === 'record') {
      ends = this.record(term, group, heads, repeats);
    } else if (term.term === 'choice') {
      const parts = term.terms.map((part) => this.build(part, group, heads, repeats));
      ends = {
        first: parts.flatMap((part) => part.first),
        last: parts.flatMap((part) => part.last),
        empty: parts.some((part) => part.empty),
      };
    } else {
      const headed = canHead(term.terms[0]!);
      ends = this.sequence(term.terms, headed ? this.open(group, false) : group, headed, repeats && !headed);
    }
    if (term.repeats) this.link(ends.last, ends.first);
    return { ...ends, empty: ends.empty || term.optional };
  }
}

function assemble(text: string, whole: Term, records: readonly RecordDraft[], xml: boolean): OpenStructure {
  const builder = new Builder(records, xml);
  const terms = whole.term === 'sequence' && !whole.optional && !whole.repeats ? whole.terms : [whole];
  const { first, last, empty } = builder.sequence(terms, 0, canHead(terms[0]!), false);
  const { positions, groups, mentions } = builder;
  for (const position of last) positions[position]!.last = true;
  for (const next of xml ? [] : [first, ...positions.map((position) => position.next)]) {
    const twice = next.find((p, i) => next.findIndex((q) => positions[q]!.record === positions[p]!.record) < i);
    if (twice !== undefined) {
      const { name } = records[positions[twice]!.record]!.model;
      throw new ExpressionError(
        `a \`${name}\` here cannot be told from the other \`${name}\` that may come at the same point`,
        mentions[twice]!,
      );
    }
  }
  return { text, positions, groups, first, mayBeEmpty: empty };
}

/** Record types and families, by name. */
export function typeNames(
  records: readonly RecordDraft[],
  { document, source }: Context,
): Map<string, readonly number[]> {
  const types = new Map(records.map(({ model }) => [model.name, [model.index]]));
  const names = [...types.keys()];
  for (const [family, members] of Object.entries(source.families ?? {})) {
    if (types.has(family)) document.report(['families', family], `a record type is already named \`${family}\``, 'key');
    members.forEach((member, i) => {
      if (!names.includes(member))
        document.report(['families', family, i], `unknown record type \`${member}\`${suggestion(member, names)}`);
    });
    types.set(
      family,
      members.map((member) => names.indexOf(member)).filter((index) => index >= 0),
    );
  }
  return types;
}

export function compileStructure(
  records: readonly RecordDraft[],
  types: Map<string, readonly number[]>,
  { document, source }: Context,
): OpenStructure | undefined {
  const xml = source.format === 'xml';
  const nested = new Set(
    records.flatMap(({ items }) => items.flatMap((item) => (isField(item) ? [] : [item.model.record]))),
  );
  const outermost = records.map(({ model }) => model).filter(({ index }) => !nested.has(index));
  if (xml && source.structure)
    document.report(['structure'], 'XML takes its structure from nesting: `{ record: NAME }` among the fields', 'key');

  const names = outermost.map(({ name }) => name);
  const text = (!xml && source.structure) || (names.length > 1 ? `(${names.join(' | ')})*` : `${names[0]}*`);
  const structure = document.attempt([source.structure ? 'structure' : 'records'], () => {
    if (!names.length) throw new ExpressionError('every record type is nested in another', 0);
    const whole = parseStructure(text, (name, at) => {
      const found = types.get(name);
      if (!found?.length)
        throw new ExpressionError(`unknown record type \`${name}\`${suggestion(name, types.keys())}`, at);
      if (found.some((index) => nested.has(index)))
        throw new ExpressionError(`\`${name}\` is a repeat, and comes with its record`, at);
      return found;
    });
    return assemble(text, whole, records, xml);
  });
  for (const { model, path } of records) {
    if (structure && !structure.positions.some(({ record }) => record === model.index)) {
      document.report(path, `\`${model.name}\` has no place in the structure`, 'key');
    }
  }
  return structure;
}
