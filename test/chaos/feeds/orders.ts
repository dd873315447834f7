// Upserts in which each order succeeds or fails alone, beside an append of all that was sent.
import type { Partner } from '../partner.ts';
import { type Feed, MOST_WAITING, padded, tags } from './feed.ts';

const USUAL = {
  ITEM_NUMBER: 'I',
  COST_CENTRE: 'EXEL',
  SOURCE: 101314,
  DESTINATION: 101319,
  CARGO_READY: '16-MAY-2027',
  PROD_TYPE_ID: 'AMBIENT',
  DELIVERY_DATE: '17-MAY-2027',
  UNIT_COST: '7.0095',
  UNIT_CURRENCY: 'USD',
  PO_DU_TYPE: 'PCS',
};

function fileOf(orders, version: number): string {
  const each = orders.map(({ number, quantity, isBad }) => {
    const own = { PO_REFERENCE: `${number}I`, PO_NUMBER: number, PO_QTY: quantity, PO_VERSION: version };
    return tags({ PURCHASE_ORDER: tags({ ...USUAL, ...own, CUSTOMER: isBad ? 'NOBODY' : 'TESCO' }) });
  });
  return tags({ OBS_POM_IN: tags({ EVENT: tags({ EVENT_DETAIL: tags({ PURCHASE_ORDERS: each.join('\n') }) }) }) });
}

export function orders(partner: Partner, dice): Feed {
  const schedule = new Map<string, string>();
  const sent: string[] = [];
  let count = 0;
  return {
    async more() {
      const { waiting, gone } = await partner.look('orders');
      if (waiting.length > MOST_WAITING) return;
      await partner.perhapsRepeat(dice, gone);
      const version = ++count;
      const numbers = [
        ...dice.many(dice.between(1, 4), (at) => `P${version}-${at}`),
        ...[...schedule.keys()].slice(-1),
      ];
      const made = numbers.map((number, at) => ({
        number,
        quantity: dice.between(1, 9999),
        isBad: at > 0 && dice.oneIn(5),
      }));
      const rejected = made.filter(({ isBad }) => isBad).length;
      const outcome = { status: rejected > 0 ? 'partial' : 'accepted', read: made.length + 1, rejected };
      const name = `po_${padded(version, 4)}.xml`;
      await partner.give({
        place: 'orders',
        name,
        text: fileOf(made, version),
        outcomes: { 'purchase-orders': outcome },
      });
      for (const { number, quantity, isBad } of made) {
        sent.push(`${number}|${quantity}|${version}`);
        if (!isBad) schedule.set(number, sent.at(-1)!);
      }
    },
    busy: async () => ((await partner.look('orders')).waiting.length > 0 ? ['purchase-orders'] : []),
    expectations: () => [
      { what: 'po_sent_order', expected: sent, found: 'select po_number, po_qty, po_version from po_sent_order' },
      {
        what: 'sch_purchase_order',
        expected: [...schedule.values()],
        found: 'select po_number, orig_qty, po_version from sch_purchase_order',
      },
    ],
  };
}
