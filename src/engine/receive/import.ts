// Loads rows into a table by hand. It is an act in the ledger, but no file of any interface.
import type { Finding } from '../../finding/finding.ts';
import type { Counts } from '../../load/run.ts';
import { runSteps } from '../../load/steps.ts';
import { audit } from '../../store/ledger/acts.ts';
import { saveEffects } from '../../store/ledger/effects.ts';
import type { Transaction } from '../../store/store.ts';
import { Abandoned, AFTER_CONFLICT, beginAct, type Engine } from '../engine.ts';
import { type Case, screen } from '../judge/examine.ts';
import { takeIn } from '../judge/intake.ts';
import { allFindings, errorSummary, wholeFileRuling } from '../judge/verdict.ts';
import { type Bound, lockInterface } from '../tables/bind.ts';
import type { Arriving } from './receive.ts';

export interface Imported extends Counts {
  readonly status: 'accepted' | 'rejected';
  readonly records: Readonly<Record<string, number>>;
  readonly findings: readonly Finding[];
}

const NOTHING: Counts = { added: 0, updated: 0, removed: 0 };

async function importIn(transaction: Transaction, matter: Case, subject: string): Promise<Imported> {
  const { engine, kind, files } = matter;
  const act = await beginAct(transaction, engine, null);
  const { work, candidates } = await screen(transaction, matter, kind.steps, act);
  await takeIn(engine, work, candidates, { direct: [] });
  const { records, errors, broken } = candidates[0]!.report!;
  const effects = broken ? [] : (await runSteps(work, kind.steps)).effects;
  const ruling = await wholeFileRuling(work, candidates, { failed: errors > 0, holds: false });
  const findings = (ruling?.findings ?? (await allFindings(work, candidates, false))).map(
    ({ file: _, ...finding }) => finding,
  );
  if (ruling) throw new Abandoned<Imported>({ status: 'rejected', records, findings, ...NOTHING });

  const { hash } = await files[0]!.content();
  await files[0]!.assertUnchanged();
  await saveEffects(
    transaction,
    effects.map((effect) => ({ ...effect, file_id: null })),
  );
  const { added, updated, removed } = effects[0]!;
  await audit(
    transaction,
    engine.intent,
    subject,
    `${added} added, ${updated} updated, ${removed} removed; SHA-256 ${hash}`,
    act,
  );
  return { status: 'accepted', records, findings, added, updated, removed };
}

/** Any error leaves the table as it was. */
export async function importFile(engine: Engine, bound: Bound, file: Arriving): Promise<Imported> {
  const { contract, tables } = bound;
  const kind = contract.kinds[0]!;
  const subject = `${file.source.name} into ${kind.steps[0]!.into}`;
  const matter = { engine, interfaceName: contract.name, kind, tables, files: [{ ...file, id: 0, batchId: 0 }] };
  try {
    return await engine.transact(async (transaction) => {
      await lockInterface(transaction, bound);
      return importIn(transaction, matter, subject);
    }, AFTER_CONFLICT);
  } catch (error) {
    if (!(error instanceof Abandoned)) throw error;
    const refused: Imported = error.result;
    await engine.transact((transaction) =>
      audit(transaction, engine.intent, subject, `refused: ${errorSummary(refused.findings)}`),
    );
    return refused;
  }
}
