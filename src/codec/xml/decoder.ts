import { enclosing } from '../../contract/groups.ts';
import type { Layout } from '../../contract/model.ts';
import { everyField } from '../../contract/uses.ts';
import type { Batch } from '../batch.ts';
import { type Decoder, MAX_BATCH_RECORDS, mayCutAt } from '../decoder.ts';
import type { Dialect } from '../dialect.ts';
import { hasSecrets } from '../fields.ts';
import { withoutCtrlZ } from '../fixed/bytes.ts';
import { BATCH_BYTES, tooLong } from '../limits.ts';
import { Sink } from '../sink.ts';
import { ValidText } from '../valid-text.ts';
import { HAS_CONTENT } from './characters.ts';
import { Elements } from './elements.ts';
import { Matcher } from './matcher.ts';
import { Names, XmlFault } from './names.ts';
import { Nesting } from './nesting.ts';
import { passPlainTags } from './plain-tags.ts';
import { OpenRecords } from './records.ts';
import { Scanner } from './scanner.ts';
import { CDATA, CLOSE, LT, NEED_MORE, OPEN, TEXT } from './tokens.ts';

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
  private readonly dialect: Dialect;
  private readonly sink: Sink;
  private readonly valid: ValidText;
  private readonly records: OpenRecords;
  private elements: Elements;
  private first = true;

  constructor(layout: Layout, dialect: Dialect, values: boolean) {
    this.layout = layout;
    this.dialect = dialect;
    this.sink = new Sink(layout, dialect);
    this.valid = new ValidText(this.sink, dialect.habits.loose);
    this.records = new OpenRecords(layout, dialect, this.sink, this.valid, values);
    this.elements = this.afresh();
  }

  private afresh(): Elements {
    const { layout } = this;
    const names = new Names(showableNames(layout), layout.limits.names);
    const scanner = new Scanner(this.dialect, names, new Nesting(names, layout.limits));
    return new Elements(layout, scanner, new Matcher(layout, this.sink.fields), this.records);
  }

  reset(): void {
    const isFull = this.elements.scanner.names.size > Math.min(NAMES_KEPT, this.layout.limits.names / 50);
    if (isFull) this.elements = this.afresh();
    this.elements.reset();
    this.first = true;
  }

  /** A record is cut from its nested records only once it is long, so that a small one has all its fields, in any order. */
  private mayCut(opens: number, at: number): boolean {
    const { structure } = this.layout;
    const around = this.records.innermost;
    if (this.elements.isTaking || (around && around.entry >= 0 && at - around.start < BATCH_BYTES)) return false;
    if (opens >= 0) return mayCutAt(this.layout, opens);
    return !enclosing(structure, around ? structure.positions[around.position]!.group : 0).some(
      (group) => structure.groups[group]!.held,
    );
  }

  /** Gives true at a place where the batch ends, and false where the data does. */
  private scan(batch: Batch, end: number, stop: number, final: boolean): boolean {
    const { elements, layout } = this;
    const { scanner } = elements;
    const { recordBytes } = layout.limits;
    while (batch.used < end) {
      passPlainTags(elements, batch, stop);
      if (batch.used === end) break;
      const { used: start, lines: line } = batch;
      const token = scanner.token(start, this.first);
      const unfinished = token === NEED_MORE || (token === TEXT && scanner.after === end && !final);
      if ((unfinished ? end : scanner.after) - start > recordBytes)
        throw new XmlFault(start, tooLong(batch.bytes[start] === LT ? 'This markup' : 'This text', layout), 'too-long');
      if (unfinished) return false;
      if (token >= CDATA && start >= stop && this.mayCut(-1, start)) return true;
      if (token >= CDATA || token === OPEN) elements.limitText(start, start);
      if (token === OPEN) {
        const match = elements.enter(scanner.name, scanner.attributes, start);
        if ((start >= stop || batch.count >= MAX_BATCH_RECORDS) && this.mayCut(match.opens, start)) {
          scanner.nesting.leave();
          return true;
        }
        elements.open(match, start, line);
        if (scanner.selfClosing) elements.close(scanner.after, line);
      } else if (token === CLOSE) elements.close(scanner.after, line);
      else if (token === CDATA) elements.characters(start + 9, scanner.after - 3, false, line);
      else if (token === TEXT && (elements.isTaking || scanner.flags & HAS_CONTENT))
        elements.characters(start, scanner.after, true, line);
      this.first = false;
      batch.used = scanner.after;
      batch.lines += scanner.lines;
    }
    return false;
  }

  private refuseIfOpen(batch: Batch, end: number): void {
    const { innermost, rooted } = this.elements.scanner.nesting;
    batch.cutShort = Boolean(innermost) || !rooted || batch.used < end;
    if (innermost) {
      const cause = 'it may have been cut off, or still be being written';
      throw new XmlFault(end, `The file ends inside <${innermost.shown}>; ${cause}`);
    }
    if (batch.cutShort) throw new XmlFault(end, 'The file ends where an element should be');
  }

  private halt({ bytes, start, used, lines }: Batch, { code, message, at }: XmlFault, end: number): void {
    const lineStart = Math.max(bytes.subarray(0, used).lastIndexOf(this.dialect.newline) + 1, start, used - 100);
    this.sink.halt(code, lineStart, lines, message, at, Math.min(at + 60, end));
  }

  decode(batch: Batch, dataEnd: number, stop: number, final: boolean): boolean {
    const end = final ? withoutCtrlZ(batch.bytes, batch.used, dataEnd) : dataEnd;
    batch.bytes.fill(0, end, end + 4);
    this.sink.batch = batch;
    this.valid.survey(end, final);
    const view = new DataView(batch.bytes.buffer);
    Object.assign(this.elements.scanner, { b: batch.bytes, view, end, isValid: this.valid.holds });
    try {
      if (!this.scan(batch, end, stop, final)) {
        if (!final) return false;
        this.refuseIfOpen(batch, end);
        batch.used = dataEnd;
      }
    } catch (error) {
      if (!(error instanceof XmlFault)) throw error;
      this.halt(batch, error, end);
    }
    this.records.sealAll(batch.used);
    return true;
  }
}
