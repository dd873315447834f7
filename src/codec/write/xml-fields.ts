// Writes a record's attributes and text.
import type { RecordType } from '../../contract/model.ts';
import { type Code, js, run } from '../../expression/code.ts';
import { ABSENT } from '../batch.ts';
import { isXmlCharacter } from '../xml/characters.ts';
import { hasValue, inParts, prologue, putValue, refresh } from './encoder.ts';
import type { Output } from './output.ts';
import { TextCopier } from './text-copier.ts';
import { Words } from './words.ts';
import type { Element, Tags } from './xml-tags.ts';
import type { Step } from './xml-tree.ts';

export type FieldStep = Step & { step: 'attribute' | 'text' };

/** Writes some fields of the record whose own element is at depth `base`. */
export type Run = (row: number, base: number) => void;

const ESCAPES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const QUOTE = new Words('"');

export function escaped(text: string, inAttribute: boolean, { fileCharset }: Output): string {
  return text.replace(inAttribute ? /[&<>"\t\n\r]|[^\0-~]/gu : /[&<>\r]|[^\0-~]/gu, (character) => {
    const point = character.codePointAt(0)!;
    return ESCAPES[character] ?? (point > 126 && fileCharset.encode(character) ? character : `&#${point};`);
  });
}

export class XmlFields {
  private readonly output: Output;
  private readonly tags: Tags;
  private readonly copier: TextCopier;

  constructor(output: Output, tags: Tags) {
    this.output = output;
    this.tags = tags;
    this.copier = new TextCopier(output, `${Object.keys(ESCAPES).join('')}\uFFFE\uFFFF`);
  }

  compile(steps: readonly FieldStep[], record: RecordType): Run {
    const parts = inParts(steps).map((some) =>
      run<Run>(
        js`return (row, base) => { let o = 0; ${prologue(this.output, record)} ${some.map((step) => this.step(step))} };`,
      ),
    );
    return run(js`return (row, base) => { ${parts.map((part) => js`${part}(row, base);`)} };`);
  }

  /** The exact path. A joined field goes back into an element for each of its parts. */
  write(id: number, row: number, base: number, element: Element | undefined): void {
    const { output, tags } = this;
    const text = output.textOf(id, row) ?? '';
    if (text.match(/[^ -\ud7ff]/gu)?.some((character) => !isXmlCharacter(character.codePointAt(0)!))) {
      output.refuse(id, row, 'unwritable', 'it holds a character that XML forbids');
      return;
    }
    const { join = '' } = output.fields.entries[id]!.field.location;
    for (const [i, part] of (element?.parent && /[^ ]/.test(join) ? text.split(join) : [text]).entries()) {
      if (i > 0) tags.enter(base, element!, true);
      if (element && part) tags.startText();
      tags.putText(escaped(part, !element, output));
    }
  }

  private step(step: FieldStep): Code {
    const { tags } = this;
    const { field, element } = step;
    const written =
      step.step === 'text'
        ? this.value(step)
        : js`${tags}.put(${new Words(` ${step.name}="`)}); ${this.value(step)} ${tags}.put(${QUOTE});`;
    const sent = field.cell >= 0 ? js`states[c + ${field.cell}] !== ${ABSENT}` : js`${Boolean(field.constants)}`;
    return js`if (${sent}) { ${tags}.enter(base, ${element}, false); ${written} }`;
  }

  private value({ step, field, element }: FieldStep): Code {
    const { output, tags } = this;
    const exact = js`${this}.write(${output.fields.idOf(field)}, row, base, ${step === 'text' ? element : undefined});`;
    if (field.cell < 0 || field.location.join !== undefined || field.means.length) return exact;
    let fast = exact;
    if (field.type.kind === 'text')
      fast = js`size = ${this.copier}.copy(rows, c + ${field.cell}, o, ${2 ** 30});
        if (size < 0) ${exact} else ${output}.length = o + size;`;
    else if (!/[&<>"]/.test(field.spelling.format))
      fast = js`${refresh(output)} ${putValue(output, field, undefined, js`${output}.length = o;`, exact)}`;
    return js`if (${hasValue(field)}) { o = ${step === 'text' ? js`${tags}.startText()` : js`${output}.length`}; ${fast} }`;
  }
}
