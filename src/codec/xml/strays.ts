import type { XmlFraming } from '../../contract/model.ts';
import type { Severity } from '../../finding/finding.ts';
import { either, nearest } from '../../finding/nearest.ts';
import { shortened } from '../judge/wording.ts';
import type { Match, Matcher } from './matcher.ts';
import { type Name, XmlFault } from './names.ts';
import type { OpenRecords } from './records.ts';

/** Notes the elements and the text that the layout has no place for. */
export class Strays {
  private readonly unknown: XmlFraming['unknown'];
  private readonly matcher: Matcher;
  private readonly records: OpenRecords;

  constructor({ unknown }: XmlFraming, matcher: Matcher, records: OpenRecords) {
    this.unknown = unknown;
    this.matcher = matcher;
    this.records = records;
  }

  /** An element that no path names, inside one that a path does. */
  element(parent: Match, name: Name, start: number, line: number): void {
    const { local, namespace } = name.term;
    const expected = this.matcher.expected(parent);
    const elsewhere = expected.some((step) => step === local || step.endsWith(`:${local}`));
    const namespaceHint = elsewhere ? `; its namespace, ${shortened(namespace) || 'none'}, is not the layout's` : '';
    if (parent === this.matcher.document) {
      const message = `The document is <${shortened(local)}>, and the layout reads ${either(expected)}${namespaceHint}`;
      throw new XmlFault(start, message, 'unknown-record');
    }
    const fatal = parent.isValue || elsewhere || this.unknown === 'reject';
    if (!fatal && this.unknown === 'ignore') return;
    const message = parent.isValue
      ? `<${name.shown}> stands inside a value`
      : `<${shortened(name.text)}> is not in the layout${namespaceHint || this.suggestion(local, expected)}`;
    this.records.note('unknown-element', start, start + name.length + 2, line, message, fatal ? 'error' : 'warning');
  }

  private suggestion(local: string, expected: readonly string[]): string {
    const near = nearest(local, expected);
    return near ? `; did you mean ${near}?` : '';
  }

  text(inside: Name, b: Buffer, from: number, to: number, line: number): void {
    if (this.unknown === 'ignore') return;
    const at = from + b.subarray(from, to).findIndex((byte) => byte > 32);
    const message = `Text stands directly inside <${inside.shown}>, where no field takes it`;
    const severity: Severity = this.unknown === 'warn' ? 'warning' : 'error';
    if (at >= from) this.records.note('unknown-element', at, to, line, message, severity);
  }

  misplaced({ text }: Name, start: number, end: number, line: number): void {
    this.records.note('misplaced-element', start, end, line, `<${text}> is out of order: it belongs earlier`);
  }
}
