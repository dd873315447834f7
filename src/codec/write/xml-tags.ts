import type { Output } from './output.ts';

/** Markup as whole words, so that it is written four bytes at a time. */
export class Markup {
  readonly length: number;
  readonly words: Int32Array;

  constructor(text: string) {
    const bytes = Buffer.from(`${text}   `);
    this.length = bytes.length - 3;
    this.words = Int32Array.from({ length: bytes.length >> 2 }, (_, at) => bytes.readInt32LE(4 * at));
  }
}

/** An element of a record's tree. The root of the tree is the record's own element, which its parent's tree opens. */
export class Element {
  readonly parent: Element | undefined;
  readonly name: string;
  readonly opening: Markup;
  readonly closing: Markup;
  /** From just below the root down to this one. */
  readonly chain: readonly Element[];

  constructor(name: string, parent?: Element) {
    this.parent = parent;
    this.name = name;
    this.opening = new Markup(`<${name}`);
    this.closing = new Markup(`</${name}>`);
    this.chain = parent ? [...parent.chain, this] : [];
  }
}

const [IN_TAG, AFTER_TEXT, AFTER_ELEMENT] = [0, 1, 2];
const [GT, EMPTY_END] = [new Markup('>'), new Markup('/>')];

/** Writes tags as they are needed, so that an element with nothing in it never appears. */
export class Tags {
  private readonly output: Output;
  private readonly open: Element[] = [];
  private readonly breaks: Markup[] = [];
  private readonly declarations: Markup;
  private state = AFTER_ELEMENT;

  /** `declarations` goes into the document's first tag. */
  constructor(output: Output, declarations: string) {
    this.output = output;
    this.declarations = new Markup(declarations);
  }

  reset(): void {
    this.open.length = 0;
    this.state = AFTER_ELEMENT;
  }

  get depth(): number {
    return this.open.length;
  }

  put({ words, length }: Markup): void {
    const { output } = this;
    const at = output.length;
    output.length += length;
    output.reserve(output.length);
    const { view } = output;
    for (let word = 0; word < words.length; word++) view.setInt32(at + 4 * word, words[word]!, true);
  }

  putText(text: string): void {
    this.output.length = this.output.put(this.output.length, Buffer.from(text));
  }

  private newLine(): void {
    const { depth, breaks } = this;
    breaks[depth] ??= new Markup(`\n${'  '.repeat(depth)}`);
    this.put(breaks[depth]);
  }

  closeTo(depth: number): void {
    while (this.open.length > depth) {
      const element = this.open.pop()!;
      if (this.state === AFTER_ELEMENT) this.newLine();
      this.put(this.state === IN_TAG ? EMPTY_END : element.closing);
      this.state = AFTER_ELEMENT;
    }
  }

  /** Moves into an element of the record whose own element is at depth `base`. `fresh` starts a new one even if it is open. */
  enter(base: number, { chain }: Element, fresh: boolean): void {
    const { open } = this;
    let shared = 0;
    while (shared < chain.length - Number(fresh) && open[base + shared] === chain[shared]) shared++;
    this.closeTo(base + shared);
    for (; shared < chain.length; shared++) {
      if (this.state === IN_TAG) this.put(GT);
      this.newLine();
      this.put(chain[shared]!.opening);
      if (open.length === 0) this.put(this.declarations);
      open.push(chain[shared]!);
      this.state = IN_TAG;
    }
  }

  /** Ends the open tag, and gives the place for its text. */
  startText(): number {
    if (this.state === IN_TAG) this.put(GT);
    this.state = AFTER_TEXT;
    return this.output.length;
  }
}
