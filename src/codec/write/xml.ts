import { siblingGroup } from '../../contract/groups.ts';
import type { Layout, XmlFraming } from '../../contract/model.ts';
import { type Batch, DETAIL, ENTRY, ROW, TYPE } from '../batch.ts';
import type { Encoder } from './encoder.ts';
import type { Output } from './output.ts';
import { escaped, type FieldStep, type Run, XmlFields } from './xml-fields.ts';
import { Tags } from './xml-tags.ts';
import { type Step, stepsOf } from './xml-tree.ts';

/** A record's fields, in the runs that its nested records divide them into. */
interface Plan {
  readonly runs: readonly Run[];
  readonly nested: readonly (Step & { step: 'record' })[];
}

interface OpenRecord {
  readonly plan: Plan;
  readonly batch: Batch | undefined;
  readonly row: number;
  /** The depth of its element, and the runs written so far. */
  readonly base: number;
  done: number;
}

function planOf(steps: readonly Step[], compile: (steps: readonly FieldStep[]) => Run): Plan {
  const runs: FieldStep[][] = [[]];
  for (const step of steps) {
    if (step.step === 'record') runs.push([]);
    else runs.at(-1)!.push(step);
  }
  return { runs: runs.map(compile), nested: steps.filter((step) => step.step === 'record') };
}

export class XmlEncoder implements Encoder {
  private readonly output: Output;
  private readonly tags: Tags;
  private readonly plans: readonly Plan[];
  private readonly top: Plan;
  private stack: OpenRecord[] = [];
  /** By position. */
  private readonly depths: readonly number[];
  /** The depth of a record that is not written, with all inside it; or Infinity. */
  private skipping = Number.POSITIVE_INFINITY;

  constructor(layout: Layout, output: Output) {
    const { namespaces } = layout.framing as XmlFraming;
    const declarations = Object.entries(namespaces).map(
      ([prefix, [uri = '']]) => ` xmlns${prefix && `:${prefix}`}="${escaped(uri, true, output)}"`,
    );
    this.output = output;
    this.tags = new Tags(output, declarations.join(''));
    const fields = new XmlFields(output, this.tags);
    this.plans = layout.records.map((record) =>
      planOf(stepsOf(layout, record.items), (steps) => fields.compile(steps, record)),
    );
    this.depths = layout.structure.positions.map(
      (_, position) => layout.structure.groups[siblingGroup(layout.structure, position)]!.depth + 1,
    );
    const { first, positions } = layout.structure;
    const top = first.map(
      (position) => ({ item: 'repeat', record: positions[position]!.record, reserved: false, min: 0 }) as const,
    );
    this.top = planOf(stepsOf(layout, top), () => () => {});
  }

  start(): void {
    this.stack = [{ plan: this.top, batch: undefined, row: 0, base: 0, done: 0 }];
    this.skipping = Number.POSITIVE_INFINITY;
    this.tags.reset();
    const { name, family } = this.output.fileCharset;
    const encoding = family === 'wide' ? name.replace(/[lb]e$/, '') : family === 'ascii' ? 'us-ascii' : name;
    this.tags.putText(`${family === 'wide' ? '\uFEFF' : ''}<?xml version="1.0" encoding="${encoding.toUpperCase()}"?>`);
  }

  private advance(open: OpenRecord, runs: number): void {
    if (open.batch && open.batch !== this.output.batch) this.output.pointAt(open.batch);
    for (; open.done < runs; open.done++) open.plan.runs[open.done]!(open.row, open.base);
  }

  private closeTo(depth: number): void {
    while (this.stack.length > depth) {
      const open = this.stack.pop()!;
      this.advance(open, open.plan.runs.length);
      this.tags.closeTo(Math.max(open.base - 1, 0));
    }
  }

  encode(batch: Batch): void {
    this.output.pointAt(batch);
    for (let at = 0; at < batch.count; at++) {
      const type = batch.index[at * ENTRY + TYPE]!;
      const depth = this.depths[batch.index[at * ENTRY + DETAIL]!]!;
      if (depth > this.skipping) continue;
      this.closeTo(depth);
      const parent = this.stack.at(-1)!;
      const which = parent.plan.nested.findIndex(({ record }) => record === type);
      this.skipping = which < 0 ? depth : Number.POSITIVE_INFINITY;
      if (which < 0) continue;
      this.advance(parent, which + 1);
      this.tags.enter(parent.base, parent.plan.nested[which]!.element, true);
      this.stack.push({
        plan: this.plans[type]!,
        batch,
        row: batch.index[at * ENTRY + ROW]!,
        base: this.tags.depth,
        done: 0,
      });
    }
  }

  holds(batch: Batch): boolean {
    return this.stack.some((open) => open.batch === batch);
  }

  finish(): void {
    const { plan, done } = this.stack[0]!;
    const [root, inside] = plan.nested[0]?.element.chain ?? [];
    if (done === 0 && root && inside) this.tags.enter(0, root, true);
    this.closeTo(0);
    this.tags.putText('\n');
  }
}
