// What one answer says, of each file that it is about.
import type { Answers, Term } from '../../contract/acknowledgement/model.ts';
import { nestingOf } from '../../contract/interface/nesting.ts';
import type { RecordType } from '../../contract/model.ts';
import type { Source } from '../../reading/source.ts';
import type { Said } from '../../store/ledger/answers.ts';
import type { Engine } from '../engine.ts';
import { fieldsNeeded, Reckoning } from './reckoning.ts';
import { addToTotals, nameValues, startTotals, type Values, workOut } from './values.ts';

const MOST_REASONS = 100;

/** The records that are about one file: one of the type `each`, with those around it and those that follow it. */
interface Passage {
  readonly values: Values;
  readonly reasons: string[];
}

/** Null if any part of it is. */
export function keyOf(terms: readonly Term[], values: Values): string | null {
  const parts = terms.map((term) => workOut(term, values));
  return parts.includes(null) ? null : JSON.stringify(parts);
}

function addReason({ reason }: Answers, values: Values, { reasons }: Passage): void {
  const text = workOut(reason!.value, values);
  if (text !== null && reasons.length < MOST_REASONS) reasons.push(String(text));
}

/** An answer that meets neither condition, such as one that says only that the file is in hand, says nothing yet. */
function statusOf({ accepted, refused }: Answers, values: Values): Said['status'] | undefined {
  const isAccepted = accepted ? workOut(accepted, values) : true;
  if (refused ? workOut(refused, values) === true : isAccepted === false) return 'refused';
  return isAccepted === true ? 'acknowledged' : undefined;
}

function saidIn(answers: Answers, passage: Passage): Said[] {
  const { values, reasons } = passage;
  const key = keyOf(
    answers.key.map(({ theirs }) => theirs),
    values,
  );
  const status = statusOf(answers, values);
  if (key === null || !status) return [];
  if (answers.reason?.each === null) addReason(answers, values, passage);
  const hash = answers.hash ? String(workOut(answers.hash, values) ?? '').toLowerCase() : null;
  return [{ key, hash, status, reasons }];
}

/** An answer with any error says nothing at all, since it may be only half-written. */
export async function readAnswer(
  engine: Engine,
  answers: Answers,
  source: Source,
): Promise<{ said: Said[]; problem: string | null }> {
  const { layout, theirNeeds: needs, each } = answers;
  const nesting = nestingOf(layout);
  const named = nameValues(layout, source.name);
  const reckoning = new Reckoning(layout, needs);
  const { values } = reckoning;
  for (const [key, value] of named) values.set(key, value);
  const head = layout.records.find(({ name }) => name === each);
  const around = head ? nesting[head.index]!.ancestors.map((index) => layout.records[index]!) : [];
  const singles = layout.records.filter(({ index }) => nesting[index]!.single);
  const keys = layout.records.map((record) => fieldsNeeded(record, needs).map(({ key }) => key));
  const copy = (records: readonly RecordType[], to: Passage): void => {
    for (const { index } of records) for (const key of keys[index]!) to.values.set(key, values.get(key) ?? null);
  };
  const begin = (): Passage => ({ values: startTotals(needs.totals, new Map(named)), reasons: [] });

  const passages = head ? [] : [begin()];
  let passage = passages[0];
  const visit = (record: RecordType): void => {
    if (around.includes(record)) passage = undefined;
    if (record === head) {
      passage = begin();
      passages.push(passage);
      copy(around, passage);
    }
    if (!passage) return;
    copy([record], passage);
    addToTotals(needs.totals, record.name, values, passage.values);
    if (record.name === answers.reason?.each) addReason(answers, values, passage);
  };
  const reading = engine.read(layout, source, true);
  for await (const batch of reading) reckoning.take(batch, visit);

  const error = reading.report.findings.find(({ severity }) => severity === 'error');
  if (error) return { said: [], problem: `${error.line === null ? '' : `line ${error.line}: `}${error.message}` };
  for (const one of passages) copy(singles, one);
  return { said: passages.flatMap((one) => saidIn(answers, one)), problem: null };
}
