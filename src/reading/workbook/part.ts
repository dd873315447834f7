import { SaxesParser } from 'saxes';
import { tooLong } from '../../codec/limits.ts';
import { damaged, Unreadable } from './unreadable.ts';
import type { SizeLimit, Zip } from './zip.ts';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Hears a part's elements by their local names, which the strict and the transitional format share. */
export interface Listener {
  open(name: string, attributes: Attributes, parent: string): void;
  /** `text` is what the element holds after its last child. */
  close?(name: string, text: string, parent: string): void;
}

/** Room for escapes, and for the rest of the piece in which a long value ends. */
const BETWEEN_TAGS = 3 << 20;
const MAX_DEPTH = 100;

/** Parses one XML part, and pauses after each piece of it. */
export async function* parseInSteps(
  zip: Zip,
  part: string,
  limit: SizeLimit,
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
    for await (const piece of zip.read(part, limit)) {
      sinceTag += piece.length;
      // The parser holds whatever lies between two tags.
      if (sinceTag > zip.limits.recordBytes + BETWEEN_TAGS) throw new Unreadable('too-long', tooLong('A value', zip));
      parser.write(decoder.decode(piece, { stream: true }));
      yield;
    }
    parser.close();
  } catch (error) {
    throw damaged(error, part);
  }
}

export async function parsePart(zip: Zip, part: string, listener: Listener): Promise<void> {
  for await (const _ of parseInSteps(zip, part, 'workbookBytes', listener));
}
