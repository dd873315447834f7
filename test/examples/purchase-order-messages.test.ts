import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { errors, example, messages } from './example.ts';
import { order, orders } from './files.ts';

const table = [
  ['COST_CENTRE', 'C1', 'Cost Centre: C1 is not valid in MTS'],
  ['CUSTOMER', "O'Neill &amp; Co", "Customer: O'Neill & Co is not valid in MTS"],
  ['SOURCE', '007', 'Location: 007 does not exist in MTS'],
  ['DESTINATION', '008', 'Location: 008 does not exist in MTS'],
  ['CARGO_READY', '30-FEB-2008', 'Invalid Cargo Ready Date'],
  ['PROD_TYPE_ID', 'WET', 'Product Type: WET does not exist in MTS'],
  ['DELIVERY_DATE', '2008-05-20', 'Invalid Delivery Date'],
  ['UNIT_COST', '7.00951', 'Incorrect number of decimal places received.'],
  ['UNIT_CURRENCY', 'usd', 'Currency: usd does not exist in MTS'],
  ['PO_DU_TYPE', 'BOX', 'DU Type: BOX does not exist in MTS'],
];
const early = ['DELIVERY_DATE', '15-MAY-2008', 'Delivery Date must be on or after the Cargo Ready Date'];

describe.each(stores)('the messages of purchase orders on %s', (kind) => {
  it('come out word for word, in the findings and beside the order', async () => {
    const w = await example(kind, 'purchase-orders');
    const faults = [...table, early];
    const file = await w.one(
      'a.xml',
      orders(...faults.map(([tag, value], index) => order(index, 1, { [tag]: value }))),
    );
    expect(errors(file).map(({ line, message }) => [line, message])).toEqual(
      faults.map(([, , message], index) => [index + 2, message]),
    );
    expect(await w.rows('select rec_num, status, error from int_po_inbound_detail order by 1')).toEqual(
      faults.map(([, , message], index) => [index + 1, 'failed', message]),
    );
  });

  it('O6: are all listed for an order that has every fault', async () => {
    const w = await example(kind, 'purchase-orders');
    const file = await w.one('a.xml', orders(order(1, 1, Object.fromEntries(table))));
    const expected = table.map(([, , message]) => message);
    expect(messages(errors(file)).sort()).toEqual(expected.toSorted());
    const [error] = await w.column('select error from int_po_inbound_detail');
    for (const message of expected) expect(error).toContain(message);
  });

  it('O6: stay beside every order when hundreds fail alike', async () => {
    const w = await example(kind, 'purchase-orders');
    const faulty = Array.from({ length: 600 }, (_, index) =>
      order(index, 1, Object.fromEntries([table[index % 2 ? 0 : 4]])),
    );
    await w.one('a.xml', orders(...faulty));
    expect(await w.rows('select error, count(*) from int_po_inbound_detail group by 1 order by 1')).toEqual([
      [table[0][2], 300],
      [table[4][2], 300],
    ]);
  });

  it('O7: stand beside the order as it was sent, and its raw tags', async () => {
    const w = await example(kind, 'purchase-orders');
    const sent = order(1, '01', { CARGO_READY: 'soon', UNIT_COST: '7.00951', HUB: '' });
    await w.one('a.xml', orders(order(2), sent));
    expect(
      await w.rows('select po_reference, cargo_ready, unit_cost from int_po_inbound_detail where rec_num = 2'),
    ).toEqual([['1-9', 'soon', '7.00951']]);
    expect(await w.rows('select int_record_id, status, rec_num, po_reference, messages from inbound_po')).toEqual([
      ['a.xml', 'partial', 2, '1-9', expect.stringContaining('Invalid Cargo Ready Date')],
    ]);
    const tags = await w.rows(`select tag, value from xml_extract where int_record_id = 'a.xml' and seq = 2`);
    expect(Object.fromEntries(tags)).toEqual(sent);
    expect(await w.rows(`select value from xml_extract where seq = 1 and tag = 'PO_VERSION'`)).toEqual([]);
    expect(
      await w.rows(
        'select int_record_id, mts_type, mts_operation, msg_type, action, event_date from int_po_inbound_header',
      ),
    ).toEqual([['a.xml', 'MTS', 'IILV', 'TESCO GC3', 'A', '2009021']]);
  });
});
