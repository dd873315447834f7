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
  readonly shortcut?: Shortcut;
}

/** Takes runs of an element past the parser, which must first have closed one itself. */
interface Shortcut {
  readonly element: string;
  readonly parent: string;
  /** Gives the place after the last whole element that it took. There is no line end in any. */
  take(text: string, from: number): number;
}

/** Room for escapes, and for the rest of the piece in which a long value ends. */
const BETWEEN_TAGS = 3 << 20;
const MAX_DEPTH = 100;
/** The start of an element waits for the next piece if it is shorter. */
const HELD_LENGTH = 1 << 16;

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
  const { shortcut } = listener;
  let [text, sinceTag, held, between] = ['', 0, '', false];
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
    between = local === shortcut?.element && path.at(-1) === shortcut.parent;
  });

  /** Gives the end of the text, if that must wait. */
  function feed(more: string, { element, take }: Shortcut): string {
    const closing = `</${element}>`;
    for (let at = 0; ; ) {
      const next = between ? take(more, at) : at;
      if (next > at) sinceTag = 0;
      parser.column += next - at;
      const end = more.indexOf(closing, next);
      if (end < 0 && between && more.length - next < HELD_LENGTH) return more.slice(next);
      parser.write(more.slice(next, end < 0 ? undefined : end));
      between = false;
      if (end < 0) return '';
      // Inside a comment, this closes nothing.
      parser.write(closing);
      at = end + closing.length;
    }
  }

  try {
    for await (const piece of zip.read(part, limit)) {
      sinceTag += piece.length;
      // The parser holds whatever lies between two tags.
      if (sinceTag > zip.limits.recordBytes + BETWEEN_TAGS) throw new Unreadable('too-long', tooLong('A value', zip));
      const more = decoder.decode(piece, { stream: true });
      if (shortcut) held = feed(held + more, shortcut);
      else parser.write(more);
      yield;
    }
    parser.write(held).close();
    yield;
  } catch (error) {
    throw damaged(error, part);
  }
}

export async function parsePart(zip: Zip, part: string, listener: Listener): Promise<void> {
  for await (const _ of parseInSteps(zip, part, 'workbookBytes', listener));
}
