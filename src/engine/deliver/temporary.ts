import { nameFrom } from '../../contract/companion.ts';
import type { Delivery } from '../../store/ledger/deliveries.ts';
import { tableOf } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';

/**
 * Names the temporary files of these deliveries' next attempts. No name is given twice, or a process that woke late
 * could write into its successor's file. So the template's own name goes to the first that asks, and the rest are tagged.
 */
export async function temporaryNames(
  transaction: Transaction,
  template: string,
  deliveries: readonly Delivery[],
): Promise<Pick<Delivery, 'temporary_name' | 'plain_name'>[]> {
  const wanted = deliveries.map(({ name }) => ({ name: nameFrom(template, name) }));
  const rows = await transaction.query<{ plain_name: string }>(
    `select plain_name from waybill.delivery where plain_name in (select name from ${await tableOf(transaction, wanted)})`,
  );
  const used = new Set([...rows.map(({ plain_name }) => plain_name), ...deliveries.map(({ name }) => name)]);
  return deliveries.map(({ id, name, attempt, plain_name }, at) => {
    const plain = wanted[at]!.name;
    if (plain_name !== null || used.has(plain))
      return { temporary_name: nameFrom(template, name, { tag: `.${id}-${attempt + 1}` }), plain_name };
    used.add(plain);
    return { temporary_name: plain, plain_name: plain };
  });
}
