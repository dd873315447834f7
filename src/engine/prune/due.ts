// Which files have been kept for as long as their contracts ask, and are needed by nothing.
import { millisecondsOf } from '../../contract/duration.ts';
import type { Keep } from '../../contract/interface/keep.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { allOf, anyOf } from '../../load/conditions.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import { NO_SIDECAR } from '../../store/ledger/wrapping.ts';
import { quoteText } from '../../store/names.ts';
import type { Engine } from '../engine.ts';

const NEEDED_BY = [
  `select file_id from waybill.delivery where state not in ('delivered', 'cancelled')`,
  `select file_id from waybill.follow_up where status = 'pending'`,
  // Its follow-ups and alerts have yet to be worked out.
  'select file_id from waybill.transition where unseen',
  'select file_id from waybill.alert where closed_at is null',
  'select file_id from waybill.unanswerable',
];

const SETTLED = allOf(
  `f.status not in ('pending', 'unknown', 'held', 'waiting')`,
  ...NEEDED_BY.map((needs) => `not exists (select 1 from (${needs}) n where n.file_id = f.id)`),
);

/** That the act `a` is older than this. A time that reaches back before 1970 has not passed. */
export function olderThan(engine: Engine, time: string): string {
  const cutoff = Math.max(engine.now().getTime() - millisecondsOf(time), 0);
  return `a.made_at < timestamp '${storedTime(new Date(cutoff))}'`;
}

function expiredIn(engine: Engine, contract: Interface, what: keyof Keep): string | undefined {
  const time = contract.keep?.[what];
  if (time === undefined) return undefined;
  return allOf(
    `f.interface = ${quoteText(contract.name)}`,
    olderThan(engine, time),
    contract.acknowledge && `(f.direction = 'outbound' or f.answered_act = f.act_id)`,
    contract.answers && `not (f.status in ('delivered', 'refused') and ${NO_SIDECAR})`,
  );
}

/** A query of the ids of these interfaces' files that no longer need this part. */
export function dueFiles(engine: Engine, contracts: readonly Interface[], what: keyof Keep): string {
  const expired = anyOf(...contracts.map((contract) => expiredIn(engine, contract, what)));
  return `select f.id from waybill.file f join waybill.act a on a.id = f.act_id where ${expired} and ${SETTLED}`;
}
