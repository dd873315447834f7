// Reads the answers at an endpoint that are new or have changed, and keeps what they say.
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { contentOf } from '../../archive/bundles.ts';
import { readFileName } from '../../codec/file-name.ts';
import type { Answers } from '../../contract/acknowledgement/model.ts';
import { globs } from '../../contract/glob.ts';
import { exactSize } from '../../contract/scalars.ts';
import { raise } from '../../finding/limit.ts';
import type { Said } from '../../store/ledger/answers.ts';
import { appendRecords, storable, storedTime, tableOf } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import type { Entry, Transport } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import { contractHash } from '../tables/bind.ts';
import { readAnswer } from './verdicts.ts';

/** Answers are read whole into memory, and are stored once there is this much of them. */
const MOST_BYTES = 32 << 20;
const AT_ONCE = 200;
/** Where a server's times are too coarse to show a change, this many of the latest answers are read on every pass. */
const LATEST = 20;

type Heard = Record<'name' | 'stamp' | 'contract' | 'content' | 'heard_at', string> & { problem: string | null };

interface News {
  readonly heard: Heard;
  readonly said: readonly Said[];
  readonly bytes?: Buffer;
}

export const lockAnswers = (transaction: Transaction, name: string): Promise<void> =>
  transaction.lock(`answers ${name}`);

const stampOf = ({ size, modified }: Entry): string => `${size} ${modified}`;

async function answersAt(transport: Transport, { match, layout }: Answers): Promise<Entry[]> {
  const pattern = match && globs(match);
  const fits = ({ name }: Entry): boolean => pattern?.test(name) ?? !readFileName(layout, name).finding;
  return (await transport.list()).filter(fits).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Undefined if it has gone meanwhile. */
function fetchAnswer(transport: Transport, name: string): Promise<Buffer | undefined> {
  return buffer(transport.read(name)).catch(async (error: unknown) => {
    if (await transport.stat(name)) throw error;
    return undefined;
  });
}

async function newsOf(
  engine: Engine,
  answers: Answers,
  transport: Transport,
  entry: Entry,
  before?: Heard,
): Promise<News | undefined> {
  const { name } = entry;
  const seen = { name, stamp: stampOf(entry), contract: contractHash(answers), heard_at: storedTime(engine.now()) };
  if (entry.size > answers.mostBytes) {
    const problem = `it is larger than ${exactSize(answers.mostBytes)}; ${raise('answers.max_size')}`;
    return before?.stamp === seen.stamp ? undefined : { heard: { ...seen, content: '', problem }, said: [] };
  }
  const bytes = await fetchAnswer(transport, name);
  if (!bytes) return undefined;
  const content = contentOf(bytes).hash;
  if (content === before?.content && seen.contract === before.contract)
    return seen.stamp === before.stamp ? undefined : { heard: { ...before, stamp: seen.stamp }, said: [] };
  const open = async function* () {
    yield bytes;
  };
  const { said, problem } = await readAnswer(engine, answers, { name, open });
  if (problem) engine.notice(`The answer ${name} cannot be read, and settles nothing: ${problem}`);
  return { heard: { ...seen, content, problem: problem && storable(problem) }, said, bytes };
}

async function forget(transaction: Transaction, interfaceName: string, names: readonly string[]): Promise<void> {
  await lockAnswers(transaction, interfaceName);
  const table = await tableOf(
    transaction,
    names.map((name) => ({ name })),
  );
  await transaction.run(`delete from waybill.heard where interface = $1 and name in (select name from ${table})`, [
    interfaceName,
  ]);
}

async function keep(engine: Engine, interfaceName: string, news: readonly News[]): Promise<void> {
  if (news.length === 0) return;
  if (!engine.dryRun) await engine.archive.putMany(news.flatMap(({ bytes }) => (bytes ? [bytes] : [])));
  const verdicts = news.flatMap(({ heard: { name, content, heard_at }, said }) =>
    // Within one answer, its last word on a file stands.
    [...new Map(said.map((one) => [`${one.key} ${one.hash}`, one])).values()].map(({ key, hash, status, reasons }) => ({
      ...{ interface: interfaceName, name, content, heard_at, key, status },
      hash: hash && storable(hash),
      reasons: JSON.stringify(reasons),
    })),
  );
  await engine.transact(async (transaction) => {
    await forget(
      transaction,
      interfaceName,
      news.map(({ heard }) => heard.name),
    );
    await appendRecords(
      transaction,
      'heard',
      news.map(({ heard }) => ({ ...heard, interface: interfaceName })),
    );
    await appendRecords(transaction, 'verdict', verdicts);
  });
}

/** `doubted` names the answers behind the files that are still refused. */
export async function listen(
  engine: Engine,
  interfaceName: string,
  answers: Answers,
  doubted: ReadonlySet<string>,
): Promise<void> {
  const { transport } = await engine.endpoint(answers.from);
  const entries = await answersAt(transport, answers);
  const rows = await engine.transact((transaction) =>
    transaction.query<Heard>(
      `select name, stamp, contract, content, problem, heard_at from waybill.heard where interface = $1
       order by heard_at desc, name desc`,
      [interfaceName],
    ),
  );
  const heard = new Map(rows.map((row) => [row.name, row]));
  const latest = new Set(rows.slice(0, LATEST).map(({ name }) => name));
  const hasChanged = (entry: Entry): boolean =>
    heard.get(entry.name)?.stamp !== stampOf(entry) || heard.get(entry.name)!.contract !== contractHash(answers);
  let due = entries.filter(
    (entry) => hasChanged(entry) || (!entry.precise && (doubted.has(entry.name) || latest.has(entry.name))),
  );
  if (answers.settleMilliseconds > 0 && due.some(hasChanged)) {
    await sleep(answers.settleMilliseconds, undefined, { signal: engine.signal });
    const stamps = new Map((await answersAt(transport, answers)).map((entry) => [entry.name, stampOf(entry)]));
    due = due.filter((entry) => stamps.get(entry.name) === stampOf(entry));
  }
  const news: News[] = [];
  let bytes = 0;
  for (const entry of due) {
    if (engine.signal.aborted) break;
    const one = await newsOf(engine, answers, transport, entry, heard.get(entry.name));
    if (one) news.push(one);
    bytes += entry.size;
    if (news.length < AT_ONCE && bytes < MOST_BYTES) continue;
    await keep(engine, interfaceName, news.splice(0));
    bytes = 0;
  }
  await keep(engine, interfaceName, news);
  for (const { name } of entries) heard.delete(name);
  if (heard.size > 0) await engine.transact((transaction) => forget(transaction, interfaceName, [...heard.keys()]));
}
