import { SaxesParser } from 'saxes';
import { damaged } from './unreadable.ts';
import { MAX_HELD_PART, type Zip } from './zip.ts';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Hears a part's elements by their local names, which the strict and the transitional format share. */
export interface Listener {
  open(name: string, attributes: Attributes, parent: string): void;
  /** `text` is what the element holds after its last child. */
  close?(name: string, text: string, parent: string): void;
}

/** The parser holds whatever lies between two tags. A cell has at most 32,767 characters. */
const MAX_BETWEEN_TAGS = 4 << 20;
const MAX_DEPTH = 100;

/** Parses one XML part, and pauses after each piece of it. */
export async function* parseInSteps(
  zip: Zip,
  part: string,
  mostBytes: number,
  listener: Listener,
): AsyncGenerator<void> {
  const parser = new SaxesParser();
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const path: string[] = [];
  let [text, sinceTag] = ['', 0];
  const keep = (more: string): void => {
    text += more;
  };
  parser.on('text', keep);
  parser.on('cdata', keep);
  parser.on('opentag', ({ name, attributes }) => {
    const local = name.slice(name.indexOf(':') + 1);
    listener.open(local, attributes, path.at(-1) ?? '');
    if (path.push(local) > MAX_DEPTH) throw new Error('its elements are nested too deeply');
    text = '';
    sinceTag = 0;
  });
  parser.on('closetag', () => {
    const local = path.pop()!;
    listener.close?.(local, text, path.at(-1) ?? '');
    text = '';
  });
  try {
    for await (const piece of zip.read(part, mostBytes)) {
      sinceTag += piece.length;
      if (sinceTag > MAX_BETWEEN_TAGS) throw new Error('a value is longer than a cell can be');
      parser.write(decoder.decode(piece, { stream: true }));
      yield;
    }
    parser.close();
  } catch (error) {
    throw damaged(error, part);
  }
}

export async function parsePart(zip: Zip, part: string, listener: Listener): Promise<void> {
  for await (const _ of parseInSteps(zip, part, MAX_HELD_PART, listener));
}
