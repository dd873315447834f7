// One try at one follow-up.

import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasSecrets } from '../../codec/fields.ts';
import { kindFor } from '../../codec/kind.ts';
import { type FollowUp, followUpParameters } from '../../contract/interface/follow-ups.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { parseValue, typeOf } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import { type Arguments, bindSql } from '../../load/bound-sql.ts';
import type { Message } from '../../notify/message.ts';
import { ConstraintFailure } from '../../store/failures.ts';
import { countOf, type FileEntry } from '../../store/ledger/files.ts';
import { type FollowUpEntry, saveFollowUp } from '../../store/ledger/follow-ups.ts';
import type { Engine } from '../engine.ts';
import { writeRows } from './rows.ts';

export interface Errand {
  readonly contract: Interface;
  readonly followUp: FollowUp;
  readonly entry: FollowUpEntry;
  readonly file: FileEntry;
}

const isPeriod = ({ event }: FollowUpEntry): boolean => event === 'day' || event === 'week';

const isSensitive = ({ kinds }: Interface): boolean => kinds.some(({ layout }) => hasSecrets(layout));

/** Such as `file 12, a.csv` or `the week to 2027-03-06`. */
export function subjectOf({ entry, file }: Pick<Errand, 'entry' | 'file'>): string {
  if (!isPeriod(entry)) return `file ${file.id}, ${file.name}`;
  return `${entry.event === 'day' ? 'the day' : 'the week to'} ${entry.business_date}`;
}

function dataOf({ entry, file }: Errand): Message['data'] {
  const { id, name, event, business_date } = entry;
  const common = { id: `F${id}`, follow_up: name, event, interface: entry.interface, business_date };
  if (isPeriod(entry)) return common;
  const { kind, sequence, content, tally } = file;
  return {
    ...common,
    file_id: file.id,
    file_name: file.name,
    kind,
    sequence,
    sha256: content,
    records: countOf(tally),
  };
}

function argumentsOf(data: Message['data']): Arguments {
  return new Map(
    Object.entries(followUpParameters).map(([name, kind]) => {
      const [type, given] = [typeOf(kind), data[name] ?? undefined];
      return [name, { type, values: given === undefined ? [] : [parseValue(String(given), type)!] }];
    }),
  );
}

/** The statements commit with their record, so they take effect exactly once. */
async function runSql(engine: Engine, errand: Errand, done: FollowUpEntry): Promise<void> {
  const given = argumentsOf(dataOf(errand));
  try {
    await engine.transact(
      async (transaction) => {
        if (!(await saveFollowUp(transaction, done))) return;
        for (const sql of errand.followUp.sql) await transaction.run(...bindSql(transaction.dialect, sql, given));
      },
      { retries: 3 },
    );
  } catch (error) {
    if (!(error instanceof ConstraintFailure)) throw error;
    throw new Failure('refused', error.words(isSensitive(errand.contract)));
  }
}

async function tell(engine: Engine, errand: Errand): Promise<void> {
  const { contract, followUp, entry, file } = errand;
  const news = `${subjectOf(errand)}${isPeriod(entry) ? ' is complete' : `, is ${entry.event}`}`;
  const message = { subject: `${contract.name}: ${news}`, text: `In ${contract.name}, ${news}.`, data: dataOf(errand) };
  const channel = engine.channel(followUp.to!);
  if (!followUp.rows || entry.event !== 'accepted') return channel.send(message);
  const kind = kindFor(contract, file.name);
  if (!kind) throw new Failure('refused', 'no kind of the contract takes a file of this name any more');
  const scratch = engine.scratch();
  try {
    const rows = join(scratch, 'rows');
    await mkdir(rows);
    await writeRows(engine, kind.layout, file, followUp.rows, rows);
    await channel.send({ ...message, data: { ...message.data, rows }, sensitive: isSensitive(contract) });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** `done` is its entry as success leaves it. A crash between a channel's work and that record means another try. */
export async function perform(engine: Engine, errand: Errand, done: FollowUpEntry): Promise<void> {
  if (!errand.followUp.to) return runSql(engine, errand, done);
  await tell(engine, errand);
  await engine.transact((transaction) => saveFollowUp(transaction, done));
}
