// Enters in a restored ledger what its senders must not repeat unasked.
import type { Interface } from '../../contract/interface/model.ts';
import { dueRows } from '../../extract/rows.ts';
import { Failure } from '../../finding/failure.ts';
import type { Trait } from '../../store/ledger/dispatched.ts';
import { appendRecords } from '../../store/ledger/rows.ts';
import { quoteText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import type { Dispatch, Origin } from '../deliver/manifest.ts';
import type { Engine } from '../engine.ts';
import { owedDates } from '../send/days.ts';
import { dueKeySql } from '../send/repeats.ts';
import { readingOf, rebind } from '../send/snapshot.ts';

type Sent = { readonly interface: string; readonly trait: Trait; readonly value: string; times: number };

/** `lost` are the files that went and that the ledger lacks. Only a row can fall due again, so only its times count. */
export async function noteLost(transaction: Transaction, lost: readonly (Dispatch & Origin)[]): Promise<void> {
  const sent = new Map<string, Sent>();
  for (const { interface: owner, sha256, name, kind, date, keys } of lost) {
    const entry = (trait: Trait, value: string): Sent => {
      const id = JSON.stringify([owner, trait, value]);
      if (!sent.has(id)) sent.set(id, { interface: owner, trait, value, times: 0 });
      return sent.get(id)!;
    };
    entry('content', sha256).times = 1;
    entry('name', name).times = 1;
    if (date) entry(`day of ${kind}`, date).times = 1;
    for (const key of keys) entry(`row of ${kind}`, key).times++;
  }
  await appendRecords(transaction, 'sent_since_backup', [...sent.values()]);
}

/** Queries for what a sender owes and how many times, each with its trait. */
async function owedBy(transaction: Transaction, engine: Engine, contract: Interface): Promise<[Trait, string][]> {
  const { daily, messages } = contract.send!;
  if (daily) {
    const dates = await owedDates(engine, contract);
    const kinds = [...new Set(messages.map(({ name }) => name))];
    return kinds.flatMap((kind) =>
      dates.map((date): [Trait, string] => [`day of ${kind}`, `select ${quoteText(date)} as value, 1 as times`]),
    );
  }
  const bound = await rebind(engine, contract);
  return bound.contract.send!.messages.map((message) => {
    const reading = readingOf(engine, bound, transaction, { kind: message.name });
    return [
      `row of ${message.name}`,
      `select ${dueKeySql(reading, message)} as value, 1 as times from ${dueRows(reading, message)} group by 1`,
    ];
  });
}

/** Where no archive shows what went, anything that is owed may have. */
export async function noteOwed(transaction: Transaction, engine: Engine): Promise<void> {
  const within: Engine = { ...engine, transact: (work) => work(transaction) };
  for (const contract of engine.interfaces().filter(({ send }) => send)) {
    const owed = await owedBy(transaction, within, contract).catch((error: unknown) => {
      if (!(error instanceof Failure) || error.kind !== 'usage') throw error;
      engine.notice(`Cannot tell what ${contract.name} owes, so it may repeat what it has sent: ${error.message}`);
      return [];
    });
    for (const [trait, values] of owed)
      await transaction.run(
        `insert into waybill.sent_since_backup select cast($1 as text), cast($2 as text), value, times from (${values}) v where value is not null
         except select interface, trait, value, times from waybill.sent_since_backup`,
        [contract.name, trait],
      );
  }
}
