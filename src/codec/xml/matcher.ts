import { siblingGroup } from '../../contract/groups.ts';
import type { Layout, XmlFraming, XmlPath } from '../../contract/model.ts';
import type { FieldTable } from '../fields.ts';
import type { Name, Term } from './names.ts';
import { XML_NAMESPACE } from './namespaces.ts';

/** A path, some steps along. It leads to a field, or to a record's position. */
interface Thread {
  readonly path: XmlPath;
  readonly step: number;
  readonly field: number;
  readonly position: number;
}

/** What one element is to the layout. */
export class Match {
  /** The position of the record that it opens, or -1. */
  opens = -1;
  /** The fields that take its text, its name and its attributes. */
  readonly texts: number[] = [];
  readonly names: number[] = [];
  /** Those of `texts` that have a longer path too, as in `[Sts/Cd, Sts]`, and so may be filled from inside it. */
  yielding: readonly number[] = [];
  readonly attributes: { readonly field: number; readonly name: string }[] = [];
  /** Whether a path names it, and if so where that path comes among its siblings'. */
  known = false;
  rank = -1;
  /** Whether its text is a named field's value, which another element must not interrupt. */
  isValue = false;
  /** Whether the layout wants only its text. */
  isLeaf = false;
  /** What it is once its field has a value: `unmapped()` then takes it too, so that the second value is kept. */
  again: Match | undefined;
  /** The names that came next last time, which are tried first: inside it, and after it. */
  firstInside: Name | undefined;
  follower: Name | undefined;
  expected: readonly string[] | undefined;
  readonly threads: Thread[] = [];
  readonly children: (Match | undefined)[] = [];
}

/** Under a wildcard, each name can pair with every other. Matches past this many are worked out afresh each time. */
const MATCHES_KEPT = 10_000;

/** Follows all of a layout's paths at once. Each distinct element is worked out once, the first time that it is met. */
export class Matcher {
  readonly document = new Match();
  private made = 0;
  private readonly layout: Layout;
  private readonly fields: FieldTable;
  private readonly namespaces: XmlFraming['namespaces'];

  constructor(layout: Layout, fields: FieldTable) {
    this.layout = layout;
    this.fields = fields;
    this.namespaces = { xml: [XML_NAMESPACE], ...(layout.framing as XmlFraming).namespaces };
    this.document.known = true;
    this.document.threads.push(...layout.structure.first.flatMap((position) => this.toRecord(position)));
  }

  private toRecord(position: number): Thread[] {
    const { records, structure } = this.layout;
    return records[structure.positions[position]!.record]!.paths.map((path) => ({
      path,
      step: 0,
      field: -1,
      position,
    }));
  }

  private inside(position: number): Thread[] {
    const { records, structure } = this.layout;
    const { record, group, next } = structure.positions[position]!;
    return records[record]!.items.flatMap((item) => {
      if (item.item === 'field')
        return item.location.paths.map((path) => ({ path, step: 0, field: this.fields.idOf(item), position: -1 }));
      return this.toRecord(
        next.find(
          (child) => structure.positions[child]!.record === item.record && siblingGroup(structure, child) === group,
        )!,
      );
    });
  }

  /** Whether a step such as `Amt` or `doc:Amt` names this. An unprefixed attribute is in no namespace. */
  isNamed(step: string, local: string, namespace: string, attribute = false): boolean {
    const [name, prefix = ''] = step.split(':').reverse();
    return (
      name === local &&
      (attribute && !prefix ? namespace === '' : (this.namespaces[prefix]?.includes(namespace) ?? true))
    );
  }

  private arrive(match: Match, thread: Thread, named: boolean): void {
    const { path, step, field, position } = thread;
    if (step < path.steps.length) match.threads.push(thread);
    else if (position >= 0) {
      if (match.opens >= 0) return;
      match.opens = position;
      for (const inner of this.inside(position)) this.arrive(match, inner, named);
    } else if (path.attribute) match.attributes.push({ field, name: path.attribute });
    else if (path.readsName) match.names.push(field);
    else if (!match.texts.includes(field)) {
      match.texts.push(field);
      match.isValue ||= named;
    }
  }

  child(parent: Match, term: Term): Match {
    return parent.children[term.id] ?? this.newChild(parent, term);
  }

  private newChild(parent: Match, { id, local, namespace }: Term): Match {
    const stepOf = (thread: Thread): string => thread.path.steps[thread.step]!;
    const named = parent.threads.filter((thread) => this.isNamed(stepOf(thread), local, namespace));
    const wild = parent.threads.filter(
      (thread) => stepOf(thread) === '*' || (stepOf(thread) === 'unmapped()' && named.length === 0),
    );
    // Nothing inside an unmapped element is mapped, so all of those share one match, and memory stays flat.
    if (
      !parent.known &&
      parent.threads.length === 0 &&
      parent.texts.length === 0 &&
      parent.opens < 0 &&
      !parent.names.length &&
      !parent.attributes.length
    )
      return parent;
    const match = new Match();
    match.known =
      named.length > 0 ||
      (wild.some((thread) => stepOf(thread) === '*') && parent.threads.every((thread) => stepOf(thread) === '*'));
    match.rank = parent.threads.indexOf(named[0]!);
    for (const thread of [...named, ...wild])
      this.arrive(match, { ...thread, step: thread.step + 1 }, named.includes(thread));
    match.yielding = match.texts.filter((field) => match.threads.some((thread) => thread.field === field));
    match.isLeaf =
      match.known && match.opens < 0 && match.texts.length > 0 && match.names.length + match.yielding.length === 0;
    if (match.isLeaf) match.again = this.repeated(parent, match);
    if (this.made++ < MATCHES_KEPT) parent.children[id] = match;
    return match;
  }

  private repeated(parent: Match, { texts, rank }: Match): Match | undefined {
    const catchers = parent.threads.filter(({ path, step }) => path.steps[step] === 'unmapped()');
    const fields = texts.map((id) => this.fields.entries[id]!.field);
    if (catchers.length === 0 || fields.some((field) => field.sensitive || field.location.join !== undefined)) return;
    const match = Object.assign(new Match(), { texts: [...texts], rank, known: true, isValue: true });
    for (const thread of catchers) this.arrive(match, { ...thread, step: thread.step + 1 }, false);
    return match;
  }

  /** The names that may stand inside an element. */
  expected(match: Match): readonly string[] {
    const steps = (): string[] => [...new Set(match.threads.map(({ path, step }) => path.steps[step]!))];
    match.expected ??= steps().filter((name) => !/[*(]/.test(name));
    return match.expected;
  }
}
