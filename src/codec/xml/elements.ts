import type { Layout, XmlFraming } from '../../contract/model.ts';
import { tooLong } from '../limits.ts';
import { isPrintable } from '../types/text-code.ts';
import { HAS_CONTENT, HAS_FOREIGN, NEEDS_DECODING, resolveReferences, withLineFeeds } from './characters.ts';
import type { Match, Matcher } from './matcher.ts';
import { type Name, XmlFault } from './names.ts';
import type { OpenRecords } from './records.ts';
import type { Scanner } from './scanner.ts';
import { Strays } from './strays.ts';
import { type Attribute, attributeValue } from './tokens.ts';

/** An open element. If a field takes its text, that is one span until it has several pieces or needs decoding. */
class Frame {
  match!: Match;
  /** Its latest child, and the latest place in the layout's order that a child has had. */
  child: Match | undefined;
  rank = -1;
  from = 0;
  to = 0;
  flags = 0;
  text: string | undefined;

  pass(child: Match): void {
    this.child = child;
    if (child.rank > this.rank) this.rank = child.rank;
  }
}

/** Gives a document's elements, attributes and text to the records and fields whose paths lead to them. */
export class Elements {
  readonly scanner: Scanner;
  readonly records: OpenRecords;
  readonly recordBytes: number;
  /** That of the innermost element, or of the document. */
  frame = new Frame();
  private readonly layout: Layout;
  private readonly matcher: Matcher;
  private readonly ordered: boolean;
  private readonly ignoresUnknown: boolean;
  private readonly strays: Strays;
  private readonly frames = [this.frame];
  private depth = 0;
  /** The depths of the open elements whose text a field takes. */
  private readonly taking: number[] = [];

  constructor(layout: Layout, scanner: Scanner, matcher: Matcher, records: OpenRecords) {
    const framing = layout.framing as XmlFraming;
    this.layout = layout;
    this.recordBytes = layout.limits.recordBytes;
    this.ordered = framing.ordered;
    this.ignoresUnknown = framing.unknown === 'ignore';
    this.scanner = scanner;
    this.matcher = matcher;
    this.records = records;
    this.strays = new Strays(framing, matcher, records);
  }

  reset(): void {
    this.scanner.nesting.reset();
    this.depth = this.records.depth = this.taking.length = 0;
    this.frame = Object.assign(this.frames[0]!, { match: this.matcher.document, child: undefined, rank: -1 });
  }

  get isTaking(): boolean {
    return this.taking.length > 0;
  }

  /** Finds what a tag is to the layout. Either `open` follows, or the nesting's `leave`. */
  enter(name: Name, attributes: readonly Attribute[], start: number): Match {
    const { frame, scanner } = this;
    if (frame.child) frame.child.follower = name;
    else frame.match.firstInside = name;
    const match = this.matcher.child(frame.match, scanner.nesting.enter(name, attributes, scanner.b, start));
    return this.comesAgain(match) ? match.again! : match;
  }

  comesAgain({ again, texts }: Match): boolean {
    return again !== undefined && this.records.isFilled(texts[0]!);
  }

  /** Goes into an element, and gives its frame. */
  descend(match: Match): Frame {
    this.frame.pass(match);
    if (++this.depth === this.frames.length) this.frames.push(new Frame());
    const frame = this.frames[this.depth]!;
    frame.match = match;
    frame.child = undefined;
    frame.rank = -1;
    this.frame = frame;
    return frame;
  }

  isMisplaced({ rank }: Match): boolean {
    return this.ordered && rank >= 0 && rank < this.frame.rank;
  }

  /** Whether an element here is one that no path names, and that may deserve a finding. */
  isStray(match: Match): boolean {
    const parent = this.frame.match;
    return !match.known && parent.known && (!this.ignoresUnknown || parent.threads.length > 0 || parent.isValue);
  }

  /** Takes the opening tag that the scanner has just read. */
  open(match: Match, start: number, line: number): void {
    const { scanner, records } = this;
    const { name, view, after } = scanner;
    if (this.isStray(match)) this.strays.element(this.frame.match, name, start, line);
    if (this.isMisplaced(match)) this.strays.misplaced(name, start, after, line);
    const frame = this.descend(match);
    if (match.opens >= 0) records.open(match.opens, start, line);
    const nameEnd = start + 1 + name.length;
    for (const id of match.names)
      records.fill(
        id,
        view,
        nameEnd - name.localLength,
        nameEnd,
        name.localLength === name.local.length,
        undefined,
        line,
      );
    if (match.attributes.length) this.takeAttributes(match, start, line);
    if (match.texts.length === 0) return;
    frame.from = frame.to = after;
    frame.flags = 0;
    frame.text = undefined;
    this.taking.push(this.depth);
  }

  private takeAttributes(match: Match, start: number, line: number): void {
    const { b, view, flags, attributes, nesting } = this.scanner;
    for (const attribute of attributes) {
      const { from, to } = attribute;
      const { prefix, local } = attribute.name;
      const namespace = prefix && prefix !== 'xmlns' ? nesting.namespaceOf(attribute.name, start) : prefix;
      const plain = flags === 0 && isPrintable(b, view, from, to);
      for (const { field, name } of match.attributes) {
        if (name === local ? namespace === '' : prefix !== '' && this.matcher.isNamed(name, local, namespace, true))
          this.records.fill(field, view, from, to, true, plain ? undefined : attributeValue(b, attribute), line);
      }
    }
  }

  /** `after` is where the closing tag ends. */
  close(after: number, line: number): void {
    const { frame, records } = this;
    const { nesting, view } = this.scanner;
    const { texts, opens, yielding } = frame.match;
    this.frame = this.frames[--this.depth]!;
    if (texts.length) this.taking.pop();
    for (const id of texts)
      if (yielding.length === 0 || !yielding.includes(id) || !records.isFilled(id))
        records.fill(id, view, frame.from, frame.to, (frame.flags & HAS_FOREIGN) === 0, frame.text, line);
    if (opens >= 0) records.close(after);
    nesting.leave();
    if (this.depth === 0) nesting.rooted = true;
  }

  characters(from: number, to: number, escaped: boolean, line: number): void {
    const { b, flags, nesting } = this.scanner;
    const { match } = this.frame;
    if ((flags & HAS_CONTENT || !escaped) && match.known && match.texts.length === 0)
      this.strays.text(nesting.innermost!, b, from, to, line);
    for (const depth of this.taking) {
      const frame = this.frames[depth]!;
      if (depth < this.depth && frame.match.isValue) continue;
      if (frame.from === frame.to && frame.text === undefined) frame.from = from;
      else frame.text ??= b.toString('utf8', frame.from, frame.to);
      if (flags & NEEDS_DECODING || frame.text !== undefined) {
        const piece = withLineFeeds(b.toString('utf8', from, to));
        frame.text = (frame.text ?? '') + (escaped ? resolveReferences(piece) : piece);
      }
      frame.to = to;
      frame.flags |= flags;
    }
    this.limitText(from, to);
  }

  /** Markup inside a value counts too, since a batch cannot end there. */
  limitText(from: number, to: number): void {
    if (this.isTaking && to - this.frames[this.taking[0]!]!.from > this.recordBytes)
      throw new XmlFault(from, tooLong("This element's text", this.layout), 'too-long');
  }
}
