// XML 1.0 over bytes, with no string for a tag or a text. A test holds it to saxes, which it outruns by making none.
import type { Dialect } from '../dialect.ts';
import { characterLength, HAS_CONTENT, HAS_FOREIGN, NEEDS_DECODING, referenceLength } from './characters.ts';
import { readMarkup } from './markup.ts';
import { type Name, type Names, XmlFault } from './names.ts';
import type { Nesting } from './nesting.ts';
import { type Attribute, CLOSE, GT, LT, NEED_MORE, OPEN, SLASH, TEXT } from './tokens.ts';

const plainUpTo = (highest: number): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) =>
    Number(byte >= 32 && byte <= highest && !'<&]"\'-?'.includes(String.fromCharCode(byte))),
  );
/** 1 for printable ASCII that never ends a run of character data; and the same with all that is not ASCII. */
const PLAIN = plainUpTo(127);
const PLAIN_OR_FOREIGN = plainUpTo(255);

export class Scanner {
  b: Buffer = Buffer.alloc(0);
  view: DataView = new DataView(new ArrayBuffer(0));
  /** Where the data ends. A zero has been put there. */
  end = 0;
  /** The last token: where it ends, the line ends in it, and its parts. */
  after = 0;
  lines = 0;
  name!: Name;
  selfClosing = false;
  attributes: Attribute[] = [];
  flags = 0;
  readonly names: Names;
  readonly nesting: Nesting;
  readonly newline: number;
  /** Whether the data is known to hold no character but those that XML allows, controls apart. */
  isValid = false;

  private readonly dialect: Dialect;
  private tags = 0;
  /** The last opening tag's name. */
  private previous: Name | undefined;

  constructor(dialect: Dialect, names: Names, nesting: Nesting) {
    this.dialect = dialect;
    this.newline = dialect.newline;
    this.names = names;
    this.nesting = nesting;
  }

  private lineEnd(byte: number): void {
    if (byte === this.newline) this.lines++;
    if (byte === 13) this.flags |= NEEDS_DECODING;
  }

  /** Passes character data up to `stop`, and gives its place; or -1 if the data ends first. `raw` is for CDATA and comments. */
  private characters(from: number, stop: number, raw: boolean): number {
    const { b, end } = this;
    for (let at = from, plain = PLAIN; ; ) {
      while (plain[b[at]!] === 1) at++;
      const byte = b[at]!;
      if (byte === stop) return at;
      let length = 1;
      if (byte === 10 || byte === 13) this.lineEnd(byte);
      else if (at >= end) return -1;
      else if (byte > 127 || (byte < 32 && byte !== 9)) {
        length = characterLength(b, at, end, this.dialect.fileEncoding, this.dialect.transcoded);
        this.flags |= HAS_FOREIGN;
        if (this.isValid) plain = PLAIN_OR_FOREIGN;
      } else if (!raw && byte === 38) {
        length = referenceLength(b, at, end);
        this.flags |= NEEDS_DECODING;
      } else if (!raw && byte === LT)
        throw new XmlFault(at, 'An attribute cannot hold <; write &lt;, or close its quote');
      else if (stop === LT && byte === 93 && b[at + 1] === 93 && b[at + 2] === GT)
        throw new XmlFault(at, 'Text cannot hold ]]>; write ]]&gt;');
      if (length === 0) return -1;
      at += length;
    }
  }

  private blanks(from: number): number {
    const { b } = this;
    for (let at = from; ; at++) {
      const byte = b[at];
      if (byte === 10 || byte === 13) this.lineEnd(byte);
      else if (byte !== 32 && byte !== 9) return at;
    }
  }

  /** Passes raw characters and then `closing`, and gives the place after it; or -1. */
  through(from: number, closing: string): number {
    for (let at = from; ; at++) {
      at = this.characters(at, closing.charCodeAt(0), true);
      if (at < 0 || at + closing.length > this.end) return -1;
      if (this.b.toString('latin1', at, at + closing.length) === closing) return at + closing.length;
    }
  }

  private closingTag(start: number): number {
    const { b, view, end } = this;
    const wanted = this.nesting.innermost;
    const name = wanted?.isAt(b, view, start + 2, end) ? wanted : this.names.at(b, view, start + 2, end);
    if (!name) return NEED_MORE;
    if (name !== wanted)
      throw new XmlFault(
        start,
        wanted ? `</${name.shown}> comes where <${wanted.shown}> should close` : `</${name.shown}> closes nothing`,
      );
    let at = start + 2 + name.length;
    if (b[at] !== GT) at = this.blanks(at);
    if (at >= end) return NEED_MORE;
    if (b[at] !== GT) throw new XmlFault(at, `</${name.shown} lacks its >`);
    this.after = at + 1;
    return CLOSE;
  }

  /** Gives the place of the tag's > or />, or -1. */
  private attributeList(from: number): number {
    const { b, view, end } = this;
    this.attributes = [];
    this.tags++;
    for (let last = from; ; ) {
      const at = this.blanks(last);
      if (at + Number(b[at] === SLASH) >= end) return -1;
      if (b[at] === GT || (b[at] === SLASH && b[at + 1] === GT)) return at;
      if (at === last || b[at] === LT || b[at] === SLASH)
        throw new XmlFault(at, `<${this.name.shown} lacks its >, or a blank before an attribute`);
      const name = this.names.at(b, view, at, end);
      if (!name) return -1;
      const equals = this.blanks(at + name.length);
      const quote = equals < end ? this.blanks(equals + 1) : end;
      if (quote >= end) return -1;
      if (b[equals] !== 61 || (b[quote] !== 34 && b[quote] !== 39))
        throw new XmlFault(at, `The attribute ${name.shown} needs = and a value in quotes`);
      if (name.tag === this.tags) throw new XmlFault(at, `The attribute ${name.shown} comes twice`);
      name.tag = this.tags;
      const to = this.characters(quote + 1, b[quote]!, false);
      if (to < 0) return -1;
      this.attributes.push({ name, from: quote + 1, to });
      last = to + 1;
    }
  }

  private openingTag(start: number): number {
    const { b, view, end, previous } = this;
    const likely = previous?.follower;
    const name = likely?.isAt(b, view, start + 1, end) ? likely : this.names.at(b, view, start + 1, end);
    if (!name) return NEED_MORE;
    if (previous) previous.follower = name;
    this.name = this.previous = name;
    let at = start + 1 + name.length;
    if (b[at] !== GT) at = this.attributeList(at);
    else if (this.attributes.length) this.attributes = [];
    if (at < 0) return NEED_MORE;
    this.selfClosing = b[at] === SLASH;
    this.after = at + (this.selfClosing ? 2 : 1);
    return OPEN;
  }

  private outside(at: number): XmlFault {
    return this.nesting.rooted
      ? new XmlFault(at, "Text stands after the document's element")
      : new XmlFault(at, "Text stands before the document's element; this may not be XML");
  }

  /** Reads the token at `start`. It changes nothing that lasts, so the same token may be read again. */
  token(start: number, first: boolean): number {
    const { b } = this;
    this.lines = this.flags = 0;
    if (b[start] !== LT) {
      let at = this.blanks(start);
      if (b[at] !== LT && at < this.end) {
        if (this.nesting.depth === 0) throw this.outside(at);
        this.flags |= HAS_CONTENT;
        at = this.characters(at, LT, false);
      }
      this.after = at;
      return at < 0 ? NEED_MORE : TEXT;
    }
    const second = b[start + 1];
    if (second === SLASH) return this.closingTag(start);
    return second === 33 || second === 63 ? readMarkup(this, start, first) : this.openingTag(start);
  }
}
