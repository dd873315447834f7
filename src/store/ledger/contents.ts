// Which of the archive's contents the ledger counts on.
import type { Transaction } from '../store.ts';

/** The contents of the files `f` that meet a condition. An outbound file that was wrapped has its plain bytes too. */
export const contentsOfFiles = (condition: string): string => `
  select f.content as hash, f.id as file_id from waybill.file f where ${condition}
  union all select f.plain, f.id from waybill.file f where f.direction = 'outbound' and f.plain <> f.content and ${condition}`;

/** The acknowledgements that were written for those files, or that came for them. */
export const contentsOfAnswers = (condition: string): string => `
  select d.content as hash, f.id as file_id from waybill.delivery d join waybill.file f on f.id = d.file_id
  where d.purpose = 'answer' and ${condition}
  union all select v.content, f.id from waybill.verdict v join waybill.awaited w on w.verdict_id = v.id
  join waybill.file f on f.id = w.file_id where ${condition}`;

const PRUNED_CONTENTS = 'select hash from waybill.content where pruned_at is not null';

/** Those that are not pruned, each once. They come in the order that they were stored, which is the quickest to read. */
export async function* keptContents(transaction: Transaction, condition = 'true'): AsyncGenerator<string[]> {
  const pages = transaction.stream(
    `select hash from (${contentsOfFiles(condition)} union all ${contentsOfAnswers(condition)}) c
     where not exists (select 1 from (${PRUNED_CONTENTS}) p where p.hash = c.hash) group by hash order by min(file_id), hash`,
  );
  for await (const { rows } of pages) yield rows.map(([hash]) => String(hash));
}
