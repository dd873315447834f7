// A layout from XML documents. An element that repeats is a record, and the rest are paths to fields.
import { SaxesParser, type SaxesTagNS } from 'saxes';
import { limitsOf } from '../../contract/layout/limits.ts';
import { Failure } from '../../finding/failure.ts';
import { Names, plainName } from '../names.ts';
import type { ItemSketch, LayoutSketch, RecordSketch } from '../sketch.ts';
import type { DateOrder } from './moments.ts';
import { Seen } from './seen.ts';
import { SAMPLE_GUESS, Typist } from './typist.ts';

/** All the elements, or the attributes, at one path. */
interface Shape {
  readonly step: string;
  readonly children: Map<string, Shape>;
  readonly seen: Seen;
  count: number;
  repeats: boolean;
}

const MOST_DEPTH = limitsOf({}).depth;
const MOST_SHAPES = 5000;
const NOT_DATA = /^http:\/\/www\.w3\.org\/(2000\/xmlns\/|2001\/XMLSchema-instance)$/;

const newShape = (step: string): Shape => ({ step, children: new Map(), seen: new Seen(), count: 0, repeats: false });
const localOf = (step: string): string => step.replace(/^@?(\w+:)?/, '');
const isList = (parent: Shape, child: Shape): boolean =>
  child.children.size > 0 &&
  parent.children.size === 1 &&
  new RegExp(`^${plainName(localOf(child.step)).replace(/y$/, '')}(s|es|ies|ys|_list)$`).test(
    plainName(localOf(parent.step)),
  );

export class XmlSurvey {
  private readonly top = newShape('');
  private readonly all: Shape[] = [];
  /** By namespace. The root's has none. */
  private readonly prefixes = new Map<string, string>();

  private stepOf({ uri, local, prefix }: Pick<SaxesTagNS, 'uri' | 'local' | 'prefix'>, isAttribute: boolean): string {
    if (!this.prefixes.has(uri) && (uri || this.prefixes.size === 0) && prefix !== 'xml')
      this.prefixes.set(uri, this.prefixes.size === 0 ? '' : `ns${this.prefixes.size}`);
    const own = prefix === 'xml' ? prefix : this.prefixes.get(uri);
    return `${isAttribute ? '@' : ''}${own ? `${own}:` : ''}${local}`;
  }

  private childOf(parent: Shape, step: string, file: string): Shape {
    if (!parent.children.has(step)) {
      if (this.all.push(newShape(step)) > MOST_SHAPES)
        throw new Failure(
          'usage',
          `${file} has over ${MOST_SHAPES} different paths, which is more than a layout can map`,
        );
      parent.children.set(step, this.all.at(-1)!);
    }
    const child = parent.children.get(step)!;
    child.count++;
    return child;
  }

  async take(file: string, text: AsyncIterable<string>): Promise<void> {
    const parser = new SaxesParser({ xmlns: true, fileName: file });
    const open = [{ shape: this.top, text: '', met: new Set<Shape>() }];
    parser.on('error', ({ message }) => {
      throw new Failure('usage', message);
    });
    parser.on('doctype', () => parser.fail('a document with a DOCTYPE is not read'));
    parser.on('opentag', (tag) => {
      if (open.length > MOST_DEPTH) parser.fail(`elements nest over ${MOST_DEPTH} deep`);
      const { shape: parent, met } = open.at(-1)!;
      const shape = this.childOf(parent, this.stepOf(tag, false), file);
      shape.repeats ||= met.has(shape);
      met.add(shape);
      for (const attribute of Object.values(tag.attributes))
        if (!NOT_DATA.test(attribute.uri))
          this.childOf(shape, this.stepOf(attribute, true), file).seen.add(attribute.value.trim());
      open.push({ shape, text: '', met: new Set() });
    });
    for (const event of ['text', 'cdata'] as const)
      parser.on(event, (part) => {
        if (part.trim()) open.at(-1)!.text += part;
      });
    parser.on('closetag', () => {
      const { shape, text: own } = open.pop()!;
      shape.seen.add(own.trim());
    });
    for await (const piece of text) parser.write(piece);
    parser.close();
    if (this.top.children.size > 1)
      throw new Failure(
        'usage',
        `${file} has another root element than the files before it; infer one layout for each kind of file`,
      );
  }

  sketch(source: string, dateOrder?: DateOrder): LayoutSketch {
    const typist = new Typist(
      this.all.map(({ seen }) => seen),
      false,
      dateOrder,
    );
    const recordNames = new Names(['file', 'previous']);
    const records: RecordSketch[] = [];

    function record(shape: Shape, path: readonly string[], guesses: string[]): string {
      const fields: ItemSketch[] = [];
      const name = recordNames.claim(localOf(shape.step));
      records.push({ name, keys: { path: path.join('/') }, guesses, fields });
      const leaves: { at: number; steps: readonly string[]; seen: Seen }[] = [];
      const visit = (own: Shape, steps: readonly string[]): void => {
        if (own.seen.filled > 0 || own.children.size === 0)
          leaves.push({ at: fields.push({ keys: {}, guesses: [] }) - 1, steps, seen: own.seen });
        for (const child of own.children.values()) {
          const inner = [...steps, child.step];
          const doubts = child.repeats
            ? []
            : [`${child.step} comes once in the samples, but ${own.step} sounds like a list.`];
          if (child.repeats || isList(own, child))
            fields.push({ keys: { record: record(child, inner, doubts) }, guesses: [] });
          else visit(child, inner);
        }
      };
      visit(shape, []);
      const names = new Names();
      const label = (steps: readonly string[], length: number): string =>
        plainName(steps.slice(-length).map(localOf).join(' ') || 'value');
      for (const { at, steps, seen } of leaves) {
        const isOwn = (length: number): boolean =>
          leaves.filter((other) => label(other.steps, length) === label(steps, length)).length === 1;
        const length = [1, 2, 3, 4].find(isOwn) ?? 4;
        fields[at] = typist.field(
          names.claim(label(steps, length)),
          { path: steps.join('/') || '.' },
          seen,
          shape.count,
        );
      }
      return name;
    }

    const [root] = this.top.children.values();
    record(root!, [root!.step], []);
    // A root that holds nothing but one list is only the way to it.
    if (records[0]!.fields.length === 1 && records[0]!.fields[0]!.keys.record) {
      records.shift();
      records[0]!.keys.path = `${root!.step}/${records[0]!.keys.path}`;
    }
    const [[namespace], ...others] = [...this.prefixes] as [[string, string], ...[string, string][]];
    const namespaces = others.length ? Object.fromEntries(others.map(([uri, prefix]) => [prefix, uri])) : undefined;
    const guesses = [SAMPLE_GUESS, 'An element that never repeats in the samples is taken to come once.'];
    return {
      settings: [
        { keys: { description: `Inferred from ${source}.` }, guesses: [] },
        { keys: { format: 'xml', namespace: namespace || undefined, namespaces }, guesses },
      ],
      records,
    };
  }
}
