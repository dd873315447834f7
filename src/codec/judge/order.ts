import { charsetNamed } from '../../contract/charset.ts';
import type { Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import { either } from '../../finding/nearest.ts';
import type { Automaton } from '../automaton.ts';
import { type Batch, BLANK, DETAIL, ENTRY, FILLER, lineOf, NOTE, UNKNOWN } from '../batch.ts';
import type { Dialect } from '../dialect.ts';
import { recordOpenings } from '../fields.ts';
import type { Collector } from './collector.ts';
import { findingOf } from './parts.ts';
import type { JudgeProgram } from './program.ts';
import type { Site, Sites } from './site.ts';
import { quoted } from './wording.ts';

export interface Surroundings {
  readonly layout: Layout;
  readonly dialect: Dialect;
  readonly automaton: Automaton;
  readonly program: JudgeProgram;
  readonly sites: Sites;
  readonly collector: Collector;
}

/** Deals with records that are unknown, out of place or missing, so that each such fault makes one finding. */
export class Order {
  /** The first blank line or filler since the last record. It is harmless unless a record follows. */
  private idle?: { readonly site: Site; readonly type: number };
  /** Whether the last line was of no known type, and so may have been the record that now seems missing. */
  private afterUnknown = false;
  private readonly around: Surroundings;

  constructor(around: Surroundings) {
    this.around = around;
  }

  get uneasy(): boolean {
    return this.idle !== undefined || this.afterUnknown;
  }

  private report(key: string, code: FindingCode, line: number, site: () => Site, words: (site: Site) => string): void {
    const { collector, sites, automaton, program, layout } = this.around;
    if (!collector.wants(key, 'error', line)) return;
    const at = site();
    const width = this.openingWidth(at);
    const where = at.record
      ? sites.locate(at, [0, layout.framing.format === 'xml' ? 0 : width])
      : sites.locate(at, [0, width], this.opening(at) ? width : 0);
    const expected = either(automaton.expected(program.position()));
    const record = at.record?.name;
    const what = { severity: 'error', code, record: record ?? null, field: null } as const;
    collector.add(key, findingOf(what, where, { message: words(at), expected, found: record }));
  }

  /** How many of a line's first bytes tell its type. */
  private openingWidth({ bytes }: Site): number {
    const { layout, dialect } = this.around;
    const longest = Math.max(0, ...recordOpenings(layout).map((text) => text.length));
    const separator = dialect.separator ? bytes.indexOf(dialect.separator) : -1;
    return separator >= 0 && longest > 0 ? Math.min(separator, longest + 2) : longest;
  }

  /** A line's first bytes. It may be the tail of a sensitive value, unless it is one character from a known type's. */
  private opening(site: Site): string | undefined {
    const { layout, dialect, sites } = this.around;
    const text = charsetNamed(dialect.encoding)!.decode(site.bytes.subarray(0, this.openingWidth(site))) ?? '';
    const isNear = (known: string): boolean =>
      known.length >= Math.max(text.length, 3) && [...known].filter((letter, i) => letter !== text[i]).length <= 1;
    return !sites.hasSecrets || recordOpenings(layout).some(isNear) ? text : undefined;
  }

  private unknown(batch: Batch, at: number): void {
    const { sites, program, automaton } = this.around;
    const ended = automaton.after(program.position()).length === 0;
    this.report(
      ended ? 'after the end' : 'unknown',
      'unknown-record',
      lineOf(batch, at),
      () => sites.of(batch, at),
      (site) => {
        const opening = this.opening(site);
        return ended
          ? 'The file goes on after its last record'
          : `This record is of no known type${opening ? `: it starts ${quoted(opening)}` : ''}`;
      },
    );
    program.forget();
    this.afterUnknown = true;
  }

  private namesOf(positions: readonly number[]): string {
    const { records, structure } = this.around.layout;
    return positions.map((position) => records[structure.positions[position]!.record]!.name).join(' and ');
  }

  /** Gives the position at which to judge the record, or -1 to pass it by. */
  consider(batch: Batch, at: number, type: number): number {
    const { layout, automaton, program, sites } = this.around;
    if (type === NOTE) return -1;
    if (type === BLANK || type === FILLER) {
      this.idle ??= { site: sites.keep(batch, at), type };
      return -1;
    }
    const { idle, afterUnknown } = this;
    if (idle) {
      const what = idle.type === BLANK ? 'A blank line' : 'A filler record';
      this.report(
        what,
        idle.type === BLANK ? 'unknown-record' : 'misplaced-record',
        idle.site.line,
        () => idle.site,
        () => `${what} stands between records`,
      );
    }
    [this.idle, this.afterUnknown] = [undefined, false];
    if (type === UNKNOWN) {
      this.unknown(batch, at);
      return -1;
    }
    const next =
      layout.framing.format === 'xml' ? batch.index[at * ENTRY + DETAIL]! : automaton.next(program.position(), type);
    const { name, repeatOf } = layout.records[type]!;
    if (next >= 0 || repeatOf !== undefined) return next;

    const missing = automaton.missing(program.position(), type);
    const site = (): Site => sites.of(batch, at);
    if (!missing) {
      const ended = automaton.after(program.position()).length === 0;
      this.report(ended ? 'after the end' : `misplaced ${name}`, 'misplaced-record', lineOf(batch, at), site, () =>
        ended ? `This ${name} record comes after the file's last record` : `This ${name} record is out of place`,
      );
      program.forget();
      return -1;
    }
    const words = (): string =>
      `${this.namesOf(missing)} ${missing.length > 1 ? 'are' : 'is'} missing before this ${name} record, or else this one is extra`;
    if (!afterUnknown && !idle) this.report(`missing before ${name}`, 'missing-record', lineOf(batch, at), site, words);
    for (const position of missing) program.skip(position);
    return automaton.next(program.position(), type);
  }

  /** Reports the records that the file ends without, and says whether it has reported any. */
  finish(lastLine: number): boolean {
    const { automaton, program, collector, layout } = this.around;
    const missing = layout.framing.format === 'xml' ? [] : (automaton.missing(program.position(), -1) ?? []);
    const isShort = missing.length > 0 && !this.afterUnknown;
    if (isShort) {
      const cause = 'it may have been cut off, or still be being written';
      const [record = ''] = this.namesOf(missing).split(' ');
      const message = `The file ends without ${this.namesOf(missing)}; ${cause}`;
      collector.put({
        severity: 'error',
        code: 'missing-record',
        line: lastLine,
        column: 1,
        record,
        field: null,
        message,
        expected: record,
        found: 'the end of the file',
        cause,
        count: 1,
      });
    }
    for (const position of missing) program.skip(position);
    return isShort;
  }
}
