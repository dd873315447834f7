// XML 1.0 over bytes, with no string for a tag or a text. A test holds it to saxes, which it outruns by making none.
import type { Limits } from '../../contract/model.ts';
import { raise } from '../../finding/limit.ts';
import type { Dialect } from '../dialect.ts';
import {
  characterLength,
  HAS_CONTENT,
  HAS_FOREIGN,
  NEEDS_DECODING,
  referenceLength,
  resolveReferences,
  withLineFeeds,
} from './characters.ts';
import { type Name, type Names, type Term, XmlFault } from './names.ts';
import { Bindings, bindingFault } from './namespaces.ts';

export const NEED_MORE = 0;
export const OPEN = 1;
export const CLOSE = 2;
export const TEXT = 3;
export const CDATA = 4;
/** A comment or a processing instruction. */
const OTHER = 5;

export interface Attribute {
  readonly name: Name;
  readonly from: number;
  readonly to: number;
}

const LT = 60;
const GT = 62;
const SLASH = 47;
/** 1 for printable ASCII that never ends a run of character data. */
const PLAIN = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte >= 32 && byte < 128 && !'<&]"\'-?'.includes(String.fromCharCode(byte))),
);
const DECLARATION =
  /^<\?xml\s+version\s*=\s*(["'])1\.\d+\1(\s+encoding\s*=\s*(["'])[A-Za-z][\w.-]*\3)?(\s+standalone\s*=\s*(["'])(yes|no)\5)?\s*\?>$/;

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
  readonly open: Name[] = [];
  rooted = false;

  private readonly dialect: Dialect;
  private readonly limits: Limits;
  private bindings = new Bindings();
  private scope = 0;
  private tags = 0;
  private previous: Name | undefined;

  constructor(dialect: Dialect, names: Names, limits: Limits) {
    this.limits = limits;
    this.names = names;
    this.dialect = dialect;
  }

  reset(): void {
    this.open.length = 0;
    this.rooted = false;
    this.bindings = new Bindings();
    this.scope++;
  }

  private lineEnd(byte: number): void {
    if (byte === this.dialect.newline) this.lines++;
    if (byte === 13) this.flags |= NEEDS_DECODING;
  }

  /** Passes character data up to `stop`, and gives its place; or -1 if the data ends first. `raw` is for CDATA and comments. */
  private characters(from: number, stop: number, raw: boolean): number {
    const { b, end } = this;
    for (let at = from; ; ) {
      while (PLAIN[b[at]!] === 1) at++;
      const byte = b[at]!;
      if (byte === stop) return at;
      let length = 1;
      if (byte === 10 || byte === 13) this.lineEnd(byte);
      else if (at >= end) return -1;
      else if (byte > 127 || (byte < 32 && byte !== 9)) {
        length = characterLength(b, at, end, this.dialect.fileEncoding, this.dialect.transcoded);
        this.flags |= HAS_FOREIGN;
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
  private through(from: number, closing: string): number {
    for (let at = from; ; at++) {
      at = this.characters(at, closing.charCodeAt(0), true);
      if (at < 0 || at + closing.length > this.end) return -1;
      if (this.b.toString('latin1', at, at + closing.length) === closing) return at + closing.length;
    }
  }

  private markup(start: number, first: boolean): number {
    const { b, end } = this;
    if (b[start + 1] === 63) {
      const target = this.names.at(b, this.view, start + 2, end);
      this.after = target ? this.through(start + 2, '?>') : -1;
      if (this.after < 0) return NEED_MORE;
      if (
        target!.text.toLowerCase() === 'xml' &&
        !(first && DECLARATION.test(b.toString('latin1', start, this.after)))
      ) {
        throw new XmlFault(
          start,
          first
            ? 'The XML declaration is not well-formed'
            : 'An XML declaration must be the very first thing in the file',
        );
      }
      if (target!.prefix) throw new XmlFault(start, 'The name of a processing instruction cannot hold a colon');
      if (b[start + 2 + target!.length]! > 32 && this.after !== start + 4 + target!.length)
        throw new XmlFault(start, 'A blank must follow this name');
      return OTHER;
    }
    const opening = b.toString('latin1', start, Math.min(start + 9, end));
    if (opening.startsWith('<!--')) {
      this.after = this.through(start + 4, '--') + 1;
      if (this.after === 0 || this.after > end) return NEED_MORE;
      if (b[this.after - 1] !== GT) throw new XmlFault(this.after - 3, 'A comment cannot hold --');
      return OTHER;
    }
    if (opening.length < 9) return NEED_MORE;
    if (opening.toUpperCase() === '<!DOCTYPE')
      throw new XmlFault(
        start,
        'A DOCTYPE is refused, since it can pull in other files or swell without end; remove it',
        'doctype',
      );
    if (opening !== '<![CDATA[' || this.open.length === 0)
      throw new XmlFault(start, 'This is neither a comment nor CDATA inside an element');
    this.after = this.through(start + 9, ']]>');
    return this.after < 0 ? NEED_MORE : CDATA;
  }

  private closingTag(start: number): number {
    const { b, view, end } = this;
    const wanted = this.open[this.open.length - 1];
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

  /** Reads the token at `start`. It changes nothing that lasts, so the same token may be read again. */
  token(start: number, first: boolean): number {
    const { b } = this;
    this.lines = this.flags = 0;
    if (b[start] !== LT) {
      let at = this.blanks(start);
      if (b[at] !== LT && at < this.end) {
        if (this.open.length === 0)
          throw new XmlFault(
            at,
            `Text stands ${this.rooted ? 'after' : 'before'} the document's element${this.rooted ? '' : '; this may not be XML'}`,
          );
        this.flags |= HAS_CONTENT;
        at = this.characters(at, LT, false);
      }
      this.after = at;
      return at < 0 ? NEED_MORE : TEXT;
    }
    const second = b[start + 1];
    if (second === SLASH) return this.closingTag(start);
    return second === 33 || second === 63 ? this.markup(start, first) : this.openingTag(start);
  }

  value({ from, to }: Attribute): string {
    return resolveReferences(withLineFeeds(this.b.toString('utf8', from, to)).replace(/[\t\n]/g, ' '));
  }

  namespaceOf({ prefix, shown }: Name, at: number): string {
    const bound = this.bindings.namespaceOf(prefix);
    if (!bound && prefix) throw new XmlFault(at, `The prefix of ${shown} is not declared`);
    return bound;
  }

  /** Goes into the element just read, and gives its term. `leave` takes that back. */
  enter(start: number): Term {
    const { name, open, attributes } = this;
    if (open.length === 0 && this.rooted)
      throw new XmlFault(start, `<${name.shown}> comes after the document's element; two files may have been joined`);
    if (open.length === this.limits.depth)
      throw new XmlFault(start, `Elements are nested more than ${open.length} deep; ${raise('max_depth')}`, 'too-long');
    if (attributes.length) this.bind(start);
    open.push(name);
    if (name.scope !== this.scope) {
      name.term = this.names.term(this.namespaceOf(name, start), name.local, start);
      name.scope = this.scope;
    }
    return name.term;
  }

  private bind(start: number): void {
    for (const attribute of this.attributes) {
      const { text, prefix, local } = attribute.name;
      if (text !== 'xmlns' && prefix !== 'xmlns') continue;
      const binding = { depth: this.open.length, prefix: prefix && local, namespace: this.value(attribute).trim() };
      const fault = bindingFault(binding.prefix, binding.namespace);
      if (fault) throw new XmlFault(start, fault);
      if (this.bindings.add(binding) > this.limits.names)
        throw new XmlFault(start, `Too many namespaces are declared at once; ${raise('max_names')}`, 'too-long');
      this.scope++;
    }
    let seen: Set<string> | undefined;
    for (const { name } of this.attributes) {
      if (!name.prefix || name.prefix === 'xmlns') continue;
      const full = `${name.local} ${this.namespaceOf(name, start)}`;
      if (seen?.has(full)) throw new XmlFault(start, `The attribute ${name.shown} comes twice, under two prefixes`);
      seen = (seen ?? new Set<string>()).add(full);
    }
  }

  leave(): void {
    const { open, bindings } = this;
    open.pop();
    for (; bindings.depth === open.length; this.scope++) bindings.drop();
  }
}
