import { enclosing } from '../../contract/groups.ts';
import type { Layout, XmlFraming } from '../../contract/model.ts';
import { everyField } from '../../contract/uses.ts';
import { either, nearest } from '../../finding/nearest.ts';
import type { Batch } from '../batch.ts';
import { type Decoder, MAX_BATCH_RECORDS, mayCutAt } from '../decoder.ts';
import type { Dialect } from '../dialect.ts';
import { hasSecrets } from '../fields.ts';
import { withoutCtrlZ } from '../fixed/bytes.ts';
import { shortened } from '../judge/wording.ts';
import { BATCH_BYTES, tooLong } from '../limits.ts';
import { Sink } from '../sink.ts';
import { isPrintable } from '../types/text-code.ts';
import { HAS_CONTENT, HAS_FOREIGN, NEEDS_DECODING, resolveReferences, withLineFeeds } from './characters.ts';
import { type Match, Matcher } from './matcher.ts';
import { Names, type Term, XmlFault } from './names.ts';
import { OpenRecords } from './records.ts';
import { CDATA, CLOSE, NEED_MORE, OPEN, Scanner, TEXT } from './scanner.ts';

/** An open element. If a field takes its text, that is one span until it has several pieces or needs decoding. */
class Frame {
  match!: Match;
  rank = -1;
  from = 0;
  to = 0;
  flags = 0;
  text: string | undefined;
}

/** A reader that has met this many names starts afresh with the next file, so that limits hold for each file alone. */
const NAMES_KEPT = 1000;

export function showableNames(layout: Layout): (name: string) => boolean {
  if (!hasSecrets(layout)) return () => true;
  const paths = layout.records.flatMap((record) => [
    ...record.paths,
    ...everyField(record).flatMap((field) => field.location.paths),
  ]);
  const known = new Set(
    paths.flatMap(({ steps, attribute = '' }) => [...steps, attribute]).map((name) => name.split(':').at(-1)),
  );
  return (name) => known.has(name);
}

export class XmlDecoder implements Decoder {
  private readonly layout: Layout;
  private readonly framing: XmlFraming;
  private readonly dialect: Dialect;
  private readonly sink: Sink;
  private readonly records: OpenRecords;
  private scanner!: Scanner;
  private matcher!: Matcher;
  private readonly frames = [new Frame()];
  private depth = 0;
  /** The depths of the open elements whose text a field takes. */
  private readonly taking: number[] = [];
  private first = true;

  constructor(layout: Layout, dialect: Dialect, values: boolean) {
    this.layout = layout;
    this.framing = layout.framing as XmlFraming;
    this.dialect = dialect;
    this.sink = new Sink(layout, dialect);
    this.records = new OpenRecords(layout, dialect, this.sink, values);
  }

  reset(): void {
    if (!this.scanner || this.scanner.names.size > Math.min(NAMES_KEPT, this.layout.limits.names / 50)) {
      const { limits } = this.layout;
      this.scanner = new Scanner(this.dialect, new Names(showableNames(this.layout), limits.names), limits);
      this.matcher = new Matcher(this.layout, this.sink.fields);
    }
    this.scanner.reset();
    this.depth = this.records.depth = this.taking.length = 0;
    this.first = true;
    Object.assign(this.frames[0]!, { match: this.matcher.document, rank: -1 });
  }

  /** A record is cut from its nested records only once it is long, so that a small one has all its fields, in any order. */
  private mayCut(opens: number, at: number): boolean {
    const { structure } = this.layout;
    const around = this.records.innermost;
    if (this.taking.length || (around && around.entry >= 0 && at - around.start < BATCH_BYTES)) return false;
    if (opens >= 0) return mayCutAt(this.layout, opens);
    return !enclosing(structure, around ? structure.positions[around.position]!.group : 0).some(
      (group) => structure.groups[group]!.held,
    );
  }

  private unknown(parent: Match, { local, namespace }: Term, start: number, line: number): void {
    const { scanner, framing } = this;
    const names = this.matcher.expected(parent);
    const elsewhere = names.some((name) => name.split(':').at(-1) === local);
    const near = nearest(local, names);
    const hint = elsewhere
      ? `; its namespace, ${shortened(namespace) || 'none'}, is not the layout's`
      : near
        ? `; did you mean ${near}?`
        : '';
    if (this.depth === 0)
      throw new XmlFault(
        start,
        `The document is <${shortened(local)}>, and the layout reads ${either(names)}${elsewhere ? hint : ''}`,
        'unknown-record',
      );
    const fatal = parent.isValue || framing.unknown === 'reject' || elsewhere;
    const message = parent.isValue
      ? `<${scanner.name.shown}> stands inside a value`
      : `<${shortened(scanner.name.text)}> is not in the layout${hint}`;
    if (fatal || framing.unknown === 'warn')
      this.records.note(
        'unknown-element',
        start,
        start + scanner.name.length + 2,
        line,
        message,
        fatal ? 'error' : 'warning',
      );
  }

  private open(match: Match, term: Term, start: number, line: number): void {
    const { scanner, records } = this;
    const parent = this.frames[this.depth]!;
    if (
      !match.known &&
      parent.match.known &&
      (this.framing.unknown !== 'ignore' || parent.match.threads.length > 0 || parent.match.isValue)
    )
      this.unknown(parent.match, term, start, line);
    if (this.framing.ordered && match.rank >= 0) {
      if (match.rank < parent.rank)
        records.note(
          'misplaced-element',
          start,
          scanner.after,
          line,
          `<${scanner.name.text}> is out of order: it belongs earlier`,
        );
      else parent.rank = match.rank;
    }
    if (++this.depth === this.frames.length) this.frames.push(new Frame());
    const frame = this.frames[this.depth]!;
    frame.match = match;
    frame.rank = -1;
    if (match.opens >= 0) records.open(match.opens, start, line);
    const nameEnd = start + 1 + scanner.name.length;
    for (const id of match.names)
      records.fill(
        id,
        scanner.view,
        nameEnd - scanner.name.localLength,
        nameEnd,
        scanner.name.localLength === scanner.name.local.length,
        undefined,
        line,
      );
    if (match.attributes.length) this.takeAttributes(match, start, line);
    if (match.texts.length === 0) return;
    frame.from = frame.to = scanner.after;
    frame.flags = 0;
    frame.text = undefined;
    this.taking.push(this.depth);
  }

  private takeAttributes(match: Match, start: number, line: number): void {
    const { scanner } = this;
    for (const attribute of scanner.attributes) {
      const { prefix, local } = attribute.name;
      const namespace = prefix && prefix !== 'xmlns' ? scanner.namespaceOf(attribute.name, start) : prefix;
      const plain = scanner.flags === 0 && isPrintable(scanner.b, attribute.from, attribute.to);
      for (const { field, name } of match.attributes) {
        if (name === local ? namespace === '' : prefix !== '' && this.matcher.isNamed(name, local, namespace, true)) {
          this.records.fill(
            field,
            scanner.view,
            attribute.from,
            attribute.to,
            true,
            plain ? undefined : scanner.value(attribute),
            line,
          );
        }
      }
    }
  }

  private close(line: number): void {
    const { scanner, records } = this;
    const frame = this.frames[this.depth--]!;
    const { texts, opens, yielding } = frame.match;
    if (texts.length) this.taking.pop();
    for (const id of texts)
      if (yielding.length === 0 || !yielding.includes(id) || !records.isFilled(id))
        records.fill(id, scanner.view, frame.from, frame.to, (frame.flags & HAS_FOREIGN) === 0, frame.text, line);
    if (opens >= 0) records.close(scanner.after);
    scanner.leave();
    if (this.depth === 0) scanner.rooted = true;
  }

  private characters(from: number, to: number, escaped: boolean, line: number): void {
    const { b, flags } = this.scanner;
    const { match } = this.frames[this.depth]!;
    if (
      (flags & HAS_CONTENT || !escaped) &&
      match.known &&
      match.texts.length === 0 &&
      this.framing.unknown !== 'ignore'
    ) {
      const at = from + b.subarray(from, to).findIndex((byte) => byte > 32);
      const message = `Text stands directly inside <${this.scanner.open.at(-1)!.shown}>, where no field takes it`;
      if (at >= from)
        this.records.note(
          'unknown-element',
          at,
          to,
          line,
          message,
          this.framing.unknown === 'warn' ? 'warning' : 'error',
        );
    }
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
  private limitText(from: number, to: number): void {
    if (this.taking.length > 0 && to - this.frames[this.taking[0]!]!.from > this.layout.limits.recordBytes)
      throw new XmlFault(from, tooLong("This element's text", this.layout), 'too-long');
  }

  /** Gives true at a place where the batch ends, and false where the data does. */
  private scan(batch: Batch, end: number, stop: number, final: boolean): boolean {
    const { scanner, frames } = this;
    const { recordBytes } = this.layout.limits;
    while (batch.used < end) {
      const { used: start, lines: line } = batch;
      const token = scanner.token(start, this.first);
      const unfinished = token === NEED_MORE || (token === TEXT && scanner.after === end && !final);
      if ((unfinished ? end : scanner.after) - start > recordBytes)
        throw new XmlFault(
          start,
          tooLong(batch.bytes[start] === 60 ? 'This markup' : 'This text', this.layout),
          'too-long',
        );
      if (unfinished) return false;
      if (token >= CDATA) {
        if (start >= stop && this.mayCut(-1, start)) return true;
        this.limitText(start, start);
      }
      if (token === OPEN) {
        this.limitText(start, start);
        const term = scanner.enter(start);
        const match = this.matcher.child(frames[this.depth]!.match, term);
        if ((start >= stop || batch.count >= MAX_BATCH_RECORDS) && this.mayCut(match.opens, start)) {
          scanner.leave();
          return true;
        }
        this.open(match, term, start, line);
        if (scanner.selfClosing) this.close(line);
      } else if (token === CLOSE) this.close(line);
      else if (token === CDATA) this.characters(start + 9, scanner.after - 3, false, line);
      else if (token === TEXT && (this.taking.length > 0 || scanner.flags & HAS_CONTENT))
        this.characters(start, scanner.after, true, line);
      this.first = false;
      batch.used = scanner.after;
      batch.lines += scanner.lines;
    }
    return false;
  }

  decode(batch: Batch, dataEnd: number, stop: number, final: boolean): boolean {
    const { scanner, sink } = this;
    const end = final ? withoutCtrlZ(batch.bytes, batch.used, dataEnd) : dataEnd;
    batch.bytes.fill(0, end, end + 4);
    sink.batch = batch;
    Object.assign(scanner, { b: batch.bytes, view: new DataView(batch.bytes.buffer), end });
    try {
      const cut = this.scan(batch, end, stop, final);
      if (!cut && !final) return false;
      const inside = scanner.open.at(-1);
      if (!cut && (inside || !scanner.rooted || batch.used < end)) {
        throw new XmlFault(
          end,
          inside
            ? `The file ends inside <${inside.shown}>; it may have been cut off, or still be being written`
            : 'The file ends where an element should be',
        );
      }
      if (!cut) batch.used = dataEnd;
    } catch (error) {
      if (!(error instanceof XmlFault)) throw error;
      const lineStart = Math.max(
        batch.bytes.subarray(0, batch.used).lastIndexOf(this.dialect.newline) + 1,
        batch.start,
        batch.used - 100,
      );
      sink.halt(error.code, lineStart, batch.lines, error.message, error.at, Math.min(error.at + 60, end));
    }
    this.records.sealAll(batch.used);
    return true;
  }
}
