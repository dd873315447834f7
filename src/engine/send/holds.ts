// The rows of an outbox that cannot go, and those that wait behind them.
import type { DueRow } from '../../extract/describe.ts';
import type { Cause } from '../../store/ledger/alerts.ts';

/** A fault that strikes every row must not send a thousand alerts. */
const ALERTED = 20;

export class Holds {
  private readonly subjects = new Set<string>();
  private readonly held: Cause[] = [];

  get any(): boolean {
    return this.held.length > 0;
  }

  hold(kind: string, row: DueRow, reasons: readonly string[]): void {
    for (const subject of row.about) this.subjects.add(subject);
    const why = [...new Set(reasons)].slice(0, 3).join('; ');
    const message = `The ${kind} message for ${row.name} is held, with any later ones about it: ${why}`;
    this.held.push({ key: `${kind} ${row.name}`, kind: 'held', message });
  }

  /** A row that waits holds up what it is about in its turn. */
  stops(row: DueRow): boolean {
    const waits = [...row.about, ...row.after].some((subject) => this.subjects.has(subject));
    for (const subject of waits ? row.about : []) this.subjects.add(subject);
    return waits;
  }

  causes(): Cause[] {
    const causes = [...new Map(this.held.map((cause) => [cause.key, cause])).values()];
    const message = `More than ${ALERTED} messages are held. The others get alerts as these are mended.`;
    return causes.length > ALERTED ? [...causes.slice(0, ALERTED), { key: 'more', kind: 'held', message }] : causes;
  }
}
