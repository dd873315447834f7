import { siblingGroup } from '../../contract/groups.ts';
import type { Layout, RecordType, XmlFraming } from '../../contract/model.ts';
import { type Code, js, nothing, run } from '../../expression/code.ts';
import { ABSENT, type Batch, DETAIL, ENTRY, ROW, TYPE } from '../batch.ts';
import { isXmlCharacter } from '../xml/characters.ts';
import { cellsOf, type Encoder, hasValue, putValue } from './encoder.ts';
import type { Output } from './output.ts';
import { type Element, Tags } from './xml-tags.ts';
import { type Step, stepsOf } from './xml-tree.ts';

type Run = (row: number, base: number) => void;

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

const ESCAPES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const QUOTE = Buffer.from('"');

export class XmlEncoder implements Encoder {
  private readonly layout: Layout;
  private readonly output: Output;
  private readonly tags: Tags;
  private readonly plans: readonly Plan[];
  private readonly top: Plan;
  private stack: OpenRecord[] = [];
  private readonly plain: Uint8Array;
  /** The depth of a record that is not written, with all inside it; or Infinity. */
  private skipping = Number.POSITIVE_INFINITY;

  constructor(layout: Layout, output: Output) {
    const { namespaces } = layout.framing as XmlFraming;
    const declarations = Object.entries(namespaces).map(
      ([prefix, [uri = '']]) => ` xmlns${prefix && `:${prefix}`}="${this.escaped(uri, true, output)}"`,
    );
    this.layout = layout;
    this.output = output;
    this.tags = new Tags(output, '\n', declarations.join(''));
    const inUtf8 = output.fileCharset.family === 'utf-8';
    this.plain = Uint8Array.from({ length: 256 }, (_, byte) =>
      byte < 32 || (byte > 126 && !inUtf8) || byte === 0xef || Object.hasOwn(ESCAPES, String.fromCharCode(byte))
        ? 0
        : byte,
    );
    this.plans = layout.records.map((record) => this.plan(stepsOf(layout, record.items), record));
    const { first, positions } = layout.structure;
    const top = first.map(
      (position) => ({ item: 'repeat', record: positions[position]!.record, reserved: false, min: 0 }) as const,
    );
    this.top = this.plan(stepsOf(layout, top));
  }

  start(): void {
    this.stack = [{ plan: this.top, batch: undefined, row: 0, base: 0, done: 0 }];
    this.skipping = Number.POSITIVE_INFINITY;
    this.tags.reset();
    const { name, family } = this.output.fileCharset;
    const encoding = family === 'wide' ? name.replace(/[lb]e$/, '') : family === 'ascii' ? 'us-ascii' : name;
    this.tags.put(
      Buffer.from(`${family === 'wide' ? '\uFEFF' : ''}<?xml version="1.0" encoding="${encoding.toUpperCase()}"?>`),
    );
  }

  private escaped(text: string, inAttribute: boolean, { fileCharset }: Output): string {
    return text.replace(inAttribute ? /[&<>"\t\n\r]|[^\0-~]/gu : /[&<>\r]|[^\0-~]/gu, (character) => {
      const point = character.codePointAt(0)!;
      return ESCAPES[character] ?? (point > 126 && fileCharset.encode(character) ? character : `&#${point};`);
    });
  }

  /** The exact path. A joined field goes back into an element for each of its parts. */
  write(id: number, row: number, base: number, element: Element | undefined): void {
    const { output, tags } = this;
    const text = output.textOf(id, row) ?? '';
    if (![...text].every((character) => isXmlCharacter(character.codePointAt(0)!))) {
      output.refuse(id, row, 'unwritable', 'it holds a character that XML forbids');
      return;
    }
    const { join = '' } = output.fields.entries[id]!.field.location;
    for (const [i, part] of (element?.parent && /[^ ]/.test(join) ? text.split(join) : [text]).entries()) {
      if (i > 0) tags.enter(base, element!, true);
      if (element && part) tags.startText();
      tags.put(Buffer.from(this.escaped(part, !element, output)));
    }
  }

  private step(step: Step & { step: 'attribute' | 'text' }): Code {
    const { output, tags } = this;
    const { field, element } = step;
    const exact = js`${this}.write(${output.fields.idOf(field)}, row, base, ${step.step === 'text' ? element : undefined});`;
    const start = step.step === 'text' ? js`${tags}.startText()` : js`${output}.length`;
    let value = exact;
    if (field.cell >= 0 && field.location.join === undefined && !field.means.length) {
      const safe = field.type.kind !== 'text' && !/[&<>"]/.test(field.spelling.format);
      const copy = js`const size = ${output}.copyText(rows, c + ${field.cell}, o, ${this.plain}); if (size < 0) ${exact} else ${output}.length = o + size;`;
      const fast =
        field.type.kind === 'text'
          ? copy
          : safe
            ? js`const out = ${output}.reserve(o); ${putValue(output, field, undefined, js`${output}.length = o;`, exact)}`
            : exact;
      value = js`if (${hasValue(field)}) { let o = ${start}; ${fast} }`;
    }
    const written =
      step.step === 'text'
        ? value
        : js`${tags}.put(${Buffer.from(` ${step.name}="`)}); ${value} ${tags}.put(${QUOTE});`;
    const sent = field.cell >= 0 ? js`states[c + ${field.cell}] !== ${ABSENT}` : js`${Boolean(field.constants)}`;
    return js`if (${sent}) { ${tags}.enter(base, ${element}, false); ${written} }`;
  }

  private plan(steps: readonly Step[], record?: RecordType): Plan {
    const runs: Code[][] = [[]];
    for (const step of steps) {
      if (step.step === 'record') runs.push([]);
      else runs.at(-1)!.push(this.step(step));
    }
    return {
      runs: run(
        js`return [${runs.map((codes) => js`(row, base) => { ${record && codes.length ? cellsOf(this.output, record) : nothing} ${codes} },`)}];`,
      ),
      nested: steps.filter((step) => step.step === 'record'),
    };
  }

  private advance(open: OpenRecord, runs: number): void {
    if (open.batch) this.output.batch = open.batch;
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
    const { structure } = this.layout;
    for (let at = 0; at < batch.count; at++) {
      const type = batch.index[at * ENTRY + TYPE]!;
      const depth = structure.groups[siblingGroup(structure, batch.index[at * ENTRY + DETAIL]!)]!.depth + 1;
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
    this.tags.put(Buffer.from('\n'));
  }
}
