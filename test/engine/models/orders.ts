// Rules O1 to O6.
import { named, order, orders, validated } from '../../examples/files.ts';
import { LedgerModel, toggle } from './ledger.ts';

const dayOf = (date) => Number.parseInt(date, 10);

export class OrdersModel extends LedgerModel {
  example = ['purchase-orders'];
  claiming = ['accepted', 'partial'];
  customers = new Set(['TESCO']);

  invent(pick) {
    if (this.files.length > 0 && pick([1, 0, 0, 0, 0, 0])) return { ...pick(this.files), status: undefined };
    const rows = Array.from({ length: pick([0, 1, 2, 3, 4, 6]) }, () => ({
      ...pick([order, order, named])(pick([1, 2, 3, 4, 5]), pick([undefined, 1, 2, 3, 9, 10, 11, 12])),
      ...pick([{}, {}, {}, { CUSTOMER: 'X' }, { CUSTOMER: 'Y' }, { CUSTOMER: '' }]),
      ...pick([{}, {}, { HUB: 'A' }, { HUB: 'B' }, { HUB: '' }]),
      ...pick([{}, {}, {}, { CARGO_READY: '25-MAY-2008' }, { DELIVERY_DATE: '28-MAY-2008' }, { CARGO_READY: 'soon' }]),
    }));
    return { name: `${pick([...'abcdefghijkl'])}.xml`, rows, text: orders(...rows) };
  }

  mend = (pick) => toggle(this.customers, pick(['X', 'Y']), 'org_customer', 'customer_id');

  apply(file, sent) {
    const stored = this.current(sent.PO_REFERENCE)?.tags;
    const tags = { ...stored, ...sent, PO_VERSION: sent.PO_VERSION ?? 0 };
    if (stored && tags.PO_VERSION <= stored.PO_VERSION) return 'ignored';
    const valid =
      Object.keys(validated).every((tag) => tags[tag]) &&
      this.customers.has(tags.CUSTOMER) &&
      dayOf(tags.DELIVERY_DATE) >= dayOf(tags.CARGO_READY);
    if (!valid) return 'failed';
    this.write(sent.PO_REFERENCE, file, { tags });
    return 'applied';
  }

  judge(file) {
    const before = file.status === 'partial' ? file.outcomes : file.rows.map(() => 'failed');
    file.outcomes = file.rows.map((sent, at) => (before[at] === 'failed' ? this.apply(file, sent) : before[at]));
    if (!file.outcomes.includes('failed')) return 'accepted';
    return file.outcomes.every((outcome) => outcome === 'failed') ? 'rejected' : 'partial';
  }

  tables() {
    const shownUnder = (name) =>
      this.files.find((file) => file.name === name && this.claiming.includes(file.status)) ??
      this.files.findLast((file) => file.name === name && file.status === 'rejected');
    return [
      {
        from: 'sch_purchase_order',
        columns: `po_reference, po_version, customer, coalesce(hub, 'null'), cargo_ready, delivery_date, _file_id`,
        rows: this.standing().map(({ file, tags }) => [
          ...[tags.PO_REFERENCE, tags.PO_VERSION, tags.CUSTOMER, tags.HUB || 'null'],
          ...[tags.CARGO_READY, tags.DELIVERY_DATE].map((date) => `2008-05-${dayOf(date)}`),
          file.id,
        ]),
      },
      {
        from: 'int_po_inbound_detail',
        columns: 'int_record_id, rec_num, status',
        rows: this.files
          .filter((file) => file === shownUnder(file.name))
          .flatMap((file) => file.outcomes.map((outcome, at) => [file.name, at + 1, outcome])),
      },
    ];
  }
}
