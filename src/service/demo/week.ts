// What an example's demo.mjs is given: its own workspace, and a clock that it moves through the last seven days.
import { mkdtempSync } from 'node:fs';
import { addDays, datesFrom, weekdayOf } from '../../engine/calendar/dates.ts';
import { fromLocal, localTime } from '../../engine/calendar/zone.ts';
import { forgetLooks } from '../../engine/send/pace.ts';
import { Failure } from '../../finding/failure.ts';
import { Context } from '../../operations/context.ts';
import type { Fault } from '../../operations/exchange/pass.ts';
import { type Operation, perform } from '../../operations/operation.ts';
import { openReadyStore } from '../../operations/premises/store.ts';
import { type InputOf, type ResultOf, type Routes, routes } from '../../server/routes.ts';

export const NIGHTS = 7;
const MINUTE = 60_000;

export class Week {
  readonly today: string;
  /** The business dates that have ended, up to yesterday. */
  readonly dates: readonly string[];
  readonly addDays = addDays;
  readonly weekdayOf = weekdayOf;
  readonly #base: Context;
  readonly #end: number;
  readonly #onNight: (nights: number) => void;
  #clock = 0;
  #dice = 1;

  /** Every operation shares the store and the contracts of `base`. `onNight` is told how many nights have gone by. */
  constructor(base: Context, end: Date, onNight: (nights: number) => void) {
    this.#base = base;
    this.#end = end.getTime();
    this.#onNight = onNight;
    this.today = localTime(end, base.workspace.timeZone()).slice(0, 10);
    this.dates = datesFrom(addDays(this.today, -NIGHTS), addDays(this.today, -1));
  }

  path(...parts: string[]): string {
    return this.#base.workspace.path(...parts);
  }

  /** A new folder that no interface looks at, which is removed when the week has been played. */
  scratch(): string {
    const folder = mkdtempSync(this.path('.demo-'));
    this.#base.scratch.add(folder);
    return folder;
  }

  /** A whole number, and the same ones each time that the week is played. */
  between(low: number, high: number): number {
    this.#dice = (this.#dice * 48_271) % 0x7fffffff;
    return low + (this.#dice % (high - low + 1));
  }

  hasCome(date: string, time: string): boolean {
    return this.#instant(date, time) <= this.#end;
  }

  /** Moves the clock on to a local time, or up to `spread` minutes after it. It never passes the end of the week. */
  at(date: string, time: string, spread = 0): void {
    const instant = this.#instant(date, time) + this.between(0, spread * MINUTE);
    this.#clock = Math.max(this.#clock, Math.min(instant, this.#end));
    this.#onNight(this.dates.filter((ended) => ended < date).length);
  }

  /** The last pass, at the moment when the visitor arrives. */
  async end(): Promise<void> {
    this.#clock = this.#end;
    await this.ask('run', {});
  }

  /** Runs one of the API's operations. Data that is refused is part of the story, and any other fault ends it. */
  async ask<Name extends keyof Routes>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
    const result = await this.#within((context) => perform(routes[name].operation as Operation, input, context));
    const [fault] = (result as { faults?: readonly Fault[] }).faults ?? [];
    if (fault) throw new Failure(fault.kind, `${fault.interface ?? name}: ${fault.message}`);
    return result as ResultOf<Name>;
  }

  /** Writes to the workspace's tables as another application would. */
  sql(text: string): Promise<unknown> {
    return this.#within(async (context) =>
      (await openReadyStore(context)).transaction((transaction) => transaction.run(text)),
    );
  }

  #instant(date: string, time: string): number {
    return fromLocal(Date.parse(`${date}T${time}Z`), this.#base.workspace.timeZone());
  }

  async #within<T>(work: (context: Context) => Promise<T>): Promise<T> {
    const { caller, premises, workspace, signal } = this.#base;
    signal.throwIfAborted();
    const context = new Context({ ...caller, now: new Date(this.#clock).toISOString() }, { premises, workspace });
    // A sender rests by the real clock, by which a day here is gone in a moment.
    for (const contract of context.workspace.contracts.soundInterfaces()) forgetLooks(contract);
    return work(context).finally(() => context.close());
  }
}
