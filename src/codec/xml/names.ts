import { isUtf8 } from 'node:buffer';
import type { FindingCode } from '../../finding/codes.ts';
import { raise } from '../../finding/limit.ts';
import { MASK, quoted, shortened } from '../judge/wording.ts';
import { Tag } from './tag.ts';

/** Stops the reading of a document. */
export class XmlFault extends Error {
  readonly at: number;
  readonly code: FindingCode;

  constructor(at: number, message: string, code: FindingCode = 'malformed') {
    super(message);
    this.at = at;
    this.code = code;
  }
}

const START =
  'A-Z_a-z\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u02FF\\u0370-\\u037D\\u037F-\\u1FFF\\u200C-\\u200D\\u2070-\\u218F\\u2C00-\\u2FEF\\u3001-\\uD7FF\\uF900-\\uFDCF\\uFDF0-\\uFFFD\\u{10000}-\\u{EFFFF}';
const PART = `[${START}][\\u0300-\\u036F${START}.0-9\\u00B7\\u203F-\\u2040-]*`;
const QUALIFIED = new RegExp(`^(?:(${PART}):)?(${PART})$`, 'u');
const NAME_BYTES = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte > 127 || /[\w.:-]/.test(String.fromCharCode(byte))),
);

/** A name as a document spells it. Each is made once, so reading a tag makes no string. */
export class Name {
  readonly text: string;
  /** For messages. */
  readonly shown: string;
  readonly prefix: string;
  readonly local: string;
  readonly length: number;
  readonly localLength: number;
  /** The name that came next last time, which is tried first. */
  follower: Name | undefined;
  /** The tag on which it was last an attribute. */
  tag = -1;
  /** Its `Term`, which holds while the namespaces are those numbered `scope`. */
  term!: Term;
  scope = -1;
  /** Its tags, where they hold nothing else. */
  readonly opening: Tag;
  readonly closing: Tag;
  private readonly spelling: Tag;

  constructor(bytes: Buffer, prefix: string, local: string, masked: boolean) {
    this.text = bytes.toString();
    this.shown = masked ? MASK : shortened(this.text);
    this.prefix = prefix;
    this.local = local;
    this.length = bytes.length;
    this.localLength = Buffer.byteLength(local);
    this.spelling = new Tag(this.text);
    this.opening = new Tag(`<${this.text}>`);
    this.closing = new Tag(`</${this.text}>`);
  }

  /** Whether exactly this name stands at `at`. */
  isAt(b: Buffer, view: DataView, at: number, end: number): boolean {
    return this.spelling.isAt(view, at, end - 1) && NAME_BYTES[b[at + this.length]!] === 0;
  }
}

/** A name with its namespace, however it is spelt. */
export interface Term {
  readonly id: number;
  readonly namespace: string;
  readonly local: string;
}

const NONE: readonly Name[] = [];

/** A long name counts as several, so that the limit on names bounds their memory. */
const weightOf = (length: number): number => 1 + (length >> 7);

export class Names {
  private readonly byHash = new Map<number, Name[]>();
  private readonly terms = new Map<string, Term>();
  private readonly mayShow: (name: string) => boolean;
  private readonly most: number;
  private count = 0;

  /** Broken markup can turn a sensitive value into a name, so messages hold only those that `mayShow` allows. */
  constructor(mayShow: (name: string) => boolean, most: number) {
    this.most = most;
    this.mayShow = mayShow;
  }

  get size(): number {
    return this.count;
  }

  /** The name that starts at `from`, or undefined if the data ends inside it. */
  at(b: Buffer, view: DataView, from: number, end: number): Name | undefined {
    let to = from;
    let hash = 0;
    for (; NAME_BYTES[b[to]!] === 1; to++) hash = (Math.imul(hash, 16_777_619) ^ b[to]!) & 0x3fffffff;
    if (to >= end) return undefined;
    for (const name of this.byHash.get(hash) ?? NONE) if (name.isAt(b, view, from, end)) return name;
    return this.add(b, from, to, hash);
  }

  private add(b: Buffer, from: number, to: number, hash: number): Name {
    const bytes = b.subarray(from, to);
    const [, prefix = '', local] = (isUtf8(bytes) && QUALIFIED.exec(bytes.toString())) || [];
    if (!local)
      throw new XmlFault(
        from,
        to === from
          ? 'A name should start here; in text, write < as &lt;'
          : `${quoted(this.mayShow(bytes.toString()) ? bytes.toString() : MASK)} is not an XML name`,
      );
    this.count += weightOf(bytes.length);
    this.limit(from);
    const name = new Name(bytes, prefix, local, !this.mayShow(local));
    this.byHash.set(hash, [...(this.byHash.get(hash) ?? NONE), name]);
    return name;
  }

  term(namespace: string, local: string, at: number): Term {
    const key = `${local} ${namespace}`;
    if (!this.terms.has(key)) {
      this.terms.set(key, { id: this.terms.size, namespace, local });
      this.count += weightOf(key.length);
    }
    this.limit(at);
    return this.terms.get(key)!;
  }

  private limit(at: number): void {
    if (this.size > 2 * this.most)
      throw new XmlFault(
        at,
        `The document has more than ${this.most} different names, where a long one counts as several; ${raise('max_names')}`,
        'too-long',
      );
  }
}
