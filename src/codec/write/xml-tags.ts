import type { Output } from './output.ts';
import { Words } from './words.ts';

/** An element of a record's tree. The root of the tree is the record's own element, which its parent's tree opens. */
export class Element {
  readonly parent: Element | undefined;
  readonly name: string;
  readonly opening: Words;
  readonly closing: Words;
  /** From just below the root down to this one. */
  readonly chain: readonly Element[];

  constructor(name: string, parent?: Element) {
    this.parent = parent;
    this.name = name;
    this.opening = new Words(`<${name}`);
    this.closing = new Words(`</${name}>`);
    this.chain = parent ? [...parent.chain, this] : [];
  }
}

const [IN_TAG, AFTER_TEXT, AFTER_ELEMENT] = [0, 1, 2];
const [GT, EMPTY_END] = [new Words('>'), new Words('/>')];

/** Writes tags as they are needed, so that an element with nothing in it never appears. */
export class Tags {
  private readonly output: Output;
  private readonly open: Element[] = [];
  private readonly breaks: Words[] = [];
  private readonly declarations: Words;
  private state = AFTER_ELEMENT;

  /** `declarations` goes into the document's first tag. */
  constructor(output: Output, declarations: string) {
    this.output = output;
    this.declarations = new Words(declarations);
  }

  reset(): void {
    this.open.length = 0;
    this.state = AFTER_ELEMENT;
  }

  get depth(): number {
    return this.open.length;
  }

  put(markup: Words): void {
    const { output } = this;
    const at = output.length;
    output.length += markup.length;
    output.reserve(output.length);
    markup.putAt(output.view, at);
  }

  putText(text: string): void {
    this.output.length = this.output.put(this.output.length, Buffer.from(text));
  }

  private newLine(): void {
    const { depth, breaks } = this;
    breaks[depth] ??= new Words(`\n${'  '.repeat(depth)}`);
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
