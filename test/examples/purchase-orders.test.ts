import { describe, expect, it } from 'vitest';
import { quickStores } from '../support/stores.ts';
import { errors, example, linesOf, warnings } from './example.ts';
import { named, order, orders, validated } from './files.ts';

describe.each(quickStores)('purchase orders on %s', (kind) => {
  async function schedule() {
    const w = await example(kind, 'purchase-orders');
    const outcomes = async (name) =>
      (
        await w.rows(`select status from int_po_inbound_detail where int_record_id = '${name}' order by rec_num`)
      ).flat();
    return {
      ...w,
      outcomes,
      stored: (columns) => w.rows(`select ${columns} from sch_purchase_order order by po_reference`),
      async send(name, ...list) {
        await w.one(name, orders(...list));
        return outcomes(name);
      },
    };
  }

  it('O1: a processed name is a duplicate with the same bytes and held with others', async () => {
    const w = await schedule();
    const [good, mixed] = [orders(order(1)), orders(order(2), order(3, 0, { CUSTOMER: 'X' }))];
    for (const [name, text] of [
      ['a.xml', good],
      ['b.xml', mixed],
    ]) {
      for (const bytes of [text, text, orders(order(4))]) await w.one(name, bytes);
    }
    expect(await w.statuses()).toEqual(['accepted', 'duplicate', 'held', 'partial', 'duplicate', 'held']);
    expect(await w.stored('po_reference')).toEqual([['1-9'], ['2-9']]);
    expect(await w.outcomes('a.xml')).toEqual(['applied']);
  });

  it('O1: ill-formed XML and a DOCTYPE are rejected whole, and a rejected file leaves its name free', async () => {
    const w = await schedule();
    const good = orders(order(1), order(2));
    for (const text of [good.slice(0, -20), `<!DOCTYPE OBS_POM_IN>\n${good}`, orders(order(1, 0, { CUSTOMER: 'X' }))]) {
      expect((await w.one('a.xml', text)).status).toBe('rejected');
      expect(await w.rows('select status, error is not null from int_po_inbound_header')).toEqual([['rejected', true]]);
    }
    expect(await w.stored('po_reference')).toEqual([]);
    expect(await w.send('a.xml', order(1), order(2))).toEqual(['applied', 'applied']);
  });

  it('O2: the reference is mandatory, is the number and then the item, and keeps those first stored', async () => {
    const w = await schedule();
    expect(
      await w.send(
        'a.xml',
        order(1, 1),
        order(2, 1, { PO_REFERENCE: undefined }),
        order(3, 1, { PO_REFERENCE: '' }),
        order(4, 1, { ITEM_NUMBER: '8' }),
        order(5, 1, { ITEM_NUMBER: undefined }),
        order(1, 2, { PO_NUMBER: '1', ITEM_NUMBER: '-9' }),
        order(1, 2, { PO_NUMBER: '1-9', ITEM_NUMBER: '' }),
        { PO_REFERENCE: '1-9', PO_VERSION: 2 },
      ),
    ).toEqual(['applied', ...Array(6).fill('failed'), 'applied']);
    expect(await w.stored('po_number, item_number, po_version')).toEqual([['1-', '9', 2]]);
  });

  it('O3: a missing version is 0, versions compare as numbers, and a stale one is ignored before validation', async () => {
    const w = await schedule();
    expect(await w.send('a.xml', order(1), order(2, 9))).toEqual(['applied', 'applied']);
    const bad = { CUSTOMER: 'X', CARGO_READY: 'soon', UNIT_COST: '1.00001' };
    const file = await w.one('b.xml', orders(order(1, 0), order(2, 10), order(2, 9, bad), order(2), order(2, 10, bad)));
    expect(await w.outcomes('b.xml')).toEqual(['ignored', 'applied', 'ignored', 'ignored', 'ignored']);
    expect([file.status, errors(file)]).toEqual(['accepted', []]);
    expect(await w.stored('po_version')).toEqual([[0], [10]]);
  });

  it('O3: only an applied version counts, on replay too, so a corrected re-send loads', async () => {
    const w = await schedule();
    const failed = await w.one('a.xml', orders(order(1, 1), order(1, 2, { CUSTOMER: 'X' })));
    expect(await w.send('b.xml', order(1, 2, { HUB: 'NEW' }))).toEqual(['applied']);
    expect((await w.act('replay', failed.id)).status).toBe('accepted');
    expect(await w.outcomes('a.xml')).toEqual(['applied', 'ignored']);
    expect(await w.stored('customer, hub, po_version')).toEqual([['TESCO', 'NEW', 2]]);
  });

  it('O4: sent tags overwrite, absent ones keep, empty ones clear, and orig_du is untouched', async () => {
    const w = await schedule();
    const columns = 'hub, load_type, cust_status, orig_qty, orig_uom, orig_du';
    await w.send('a.xml', order(1, 1, { HUB: ' TR ', LOAD_TYPE: 'CY', CUST_STATUS: 'Open', PO_QTY: 5 }));
    expect(await w.stored(columns)).toEqual([['TR', 'CY', 'Open', 5, 'PCS', null]]);
    await w.query('update sch_purchase_order set orig_du = 3');
    await w.send('b.xml', { ...named(1, 2), HUB: 'UK', CUST_STATUS: '', PO_QTY: '', PO_DU_TYPE: 'PAL' });
    expect(await w.stored(columns)).toEqual([['UK', 'CY', null, null, 'PAL', 3]]);
  });

  it('O4: validation sees the merged row, and versions in one file apply in document order', async () => {
    const w = await schedule();
    expect(
      await w.send(
        'a.xml',
        order(1, 1),
        { ...named(1, 2), CARGO_READY: '21-may-2008', HUB: 'LOST' },
        { ...named(1, 4), DELIVERY_DATE: '30-May-2008' },
        { ...named(1, 3), HUB: 'LATE' },
        { ...named(1, 5), CUSTOMER: '' },
        { ...named(1, 5), CARGO_READY: '30-may-2008' },
      ),
    ).toEqual(['applied', 'failed', 'applied', 'ignored', 'failed', 'applied']);
    expect(await w.stored('cargo_ready, delivery_date, hub')).toEqual([['2008-05-30', '2008-05-30', null]]);
    await w.query(`delete from org_customer where customer_id = 'TESCO'`);
    expect(await w.send('b.xml', named(1, 6))).toEqual(['failed']);
  });

  it('O5: a new order needs each of the ten validated fields', async () => {
    const w = await schedule();
    const lacking = Object.keys(validated).map((tag, index) => order(index, 1, { [tag]: undefined }));
    expect(await w.send('a.xml', ...lacking, order(99))).toEqual([...Array(10).fill('failed'), 'applied']);
  });

  it('O5: an unknown tag is kept with a warning, and a value that the table cannot take fails its order alone', async () => {
    const w = await schedule();
    const unfit = [
      { PO_QTY: '99999999999' },
      { PO_QTY: '1.5' },
      { UNIT_COST: '9'.repeat(20) },
      { UNIT_COST: 'free' },
      { PO_VERSION: 'two' },
      { PO_VERSION: '9'.repeat(30) },
    ];
    const list = [order('a', 1, { COLOUR: 'red' }), ...unfit.map((tags, index) => order(index, 1, tags))];
    const file = await w.one('a.xml', orders(...list));
    expect([file.status, linesOf(warnings(file)), linesOf(errors(file))]).toEqual(['partial', [2], [3, 4, 5, 6, 7, 8]]);
    expect(await w.rows(`select seq, value from xml_extract where tag = 'COLOUR'`)).toEqual([[1, 'red']]);
    expect(await w.rows(`select count(error) from int_po_inbound_detail where status = 'failed'`)).toEqual([[6]]);

    const twice = orders(order('b', 1, { HUB: 'one' })).replace('</HUB>', '</HUB><HUB>two</HUB>');
    expect((await w.one('b.xml', twice)).status).toBe('rejected');
    const hubs = `select value from xml_extract where int_record_id = 'b.xml' and tag = 'HUB' order by value`;
    expect(await w.rows(hubs)).toEqual([['one'], ['two']]);
  });

  it('O6: a file is accepted if no order failed or it has none, rejected if all did, and otherwise partial', async () => {
    const w = await schedule();
    const bad = order(2, 1, { CUSTOMER: 'X' });
    const files = [[], [order(1)], [order(1)], [bad, bad], [bad, order(3)], [bad, order(1)]];
    const expected = ['accepted', 'accepted', 'accepted', 'rejected', 'partial', 'partial'];
    for (const [index, list] of files.entries()) await w.send(`${index}.xml`, ...list);
    expect(await w.statuses()).toEqual(expected);
    expect((await w.rows('select status from int_po_inbound_header order by int_record_id')).flat()).toEqual(expected);
    expect(await w.outcomes('3.xml')).toEqual(['failed', 'failed']);
  });

  it('O6: once reference data is mended, replay applies the failed orders and no others', async () => {
    const w = await schedule();
    await w.send('a.xml', order(1), order(2, 0, { CUSTOMER: 'X', COLOUR: 'red' }), order(3, 0, { CUSTOMER: 'Y' }));
    await w.send('b.xml', order(4, 0, { CUSTOMER: 'X' }));
    await w.query(`insert into org_customer values ('X')`);
    expect([(await w.act('replay', 1)).status, (await w.act('replay', 2)).status]).toEqual(['partial', 'accepted']);
    expect(await w.outcomes('a.xml')).toEqual(['applied', 'applied', 'failed']);
    await w.query(`insert into org_customer values ('Y')`);
    expect(await w.act('replay', 1)).toMatchObject({ status: 'accepted', rejected: 0 });
    expect(await w.rows('select status, error from int_po_inbound_detail')).toEqual(Array(4).fill(['applied', null]));
    expect(await w.rows('select status, error from int_po_inbound_header')).toEqual(Array(2).fill(['accepted', null]));
    expect(await w.rows(`select count(*) from xml_extract where tag = 'COLOUR'`)).toEqual([[1]]);
    expect(await w.stored('customer')).toEqual([['TESCO'], ['X'], ['Y'], ['X']]);
  });
});
