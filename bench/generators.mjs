import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seeded } from '../examples/horizon-mi/generator/random.mjs';
import { decimal } from './totals.mjs';

const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];
const NARRATIVES = ['Card payment', 'Standing order', '"Smith, Jones & Co"', 'Café Noël', '"Ref ""A"" refund"', ''];
const digits = (value, width) => String(value).padStart(width, '0');

/** Writes entries until the file has `size` bytes. `entry` gives its text and its amount in smallest units. */
function writeEntries(path, size, { opening, entry, closing = '', scale }) {
  const file = openSync(path, 'w');
  const random = seeded(1);
  let count = 0;
  let sum = 0n;
  writeFileSync(file, opening);
  for (let written = 0; written < size; ) {
    const entries = Array.from({ length: 100 }, () => entry(++count, random));
    const bytes = Buffer.from(entries.map(({ text }) => text).join(''));
    sum += BigInt(entries.reduce((total, { amount }) => total + amount, 0));
    writeFileSync(file, bytes);
    written += bytes.length;
  }
  writeFileSync(file, closing);
  closeSync(file);
  return { count, sum: decimal(sum, scale) };
}

function posting(number, random) {
  const amount = random(-50_000, 900_000);
  const cells = [
    number,
    `2027-${digits(random(1, 12), 2)}-${digits(random(1, 28), 2)}`,
    [random(0, 23), random(0, 59), random(0, 59)].map((part) => digits(part, 2)).join(':'),
    digits(random(1, 17_500), 6),
    `GB${digits(random(0, 99_999_999), 8)}`,
    NARRATIVES[random(0, NARRATIVES.length - 1)],
    ['GBP', 'EUR', 'USD'][random(0, 2)],
    decimal(amount, 2),
    decimal(random(-1e8, 1e9), 4),
    random(0, 9) === 0 ? '' : random(1, 500),
    random(0, 19) === 0,
  ];
  return { text: `${cells.join(',')}\n`, amount };
}

export function writePostings(folder, size) {
  const opening = 'id,booked,time,branch,account,narrative,currency,amount,balance,quantity,reversal\n';
  return writeEntries(join(folder, 'postings.csv'), size, { opening, entry: posting, scale: 2 });
}

const elements = (values, indent) =>
  Object.entries(values)
    .map(([tag, value]) => `${' '.repeat(indent)}<${tag}>${value}</${tag}>\n`)
    .join('');

function order(number, random) {
  const [orderNumber, item, amount] = [`460-${digits(number, 6)}`, random(1e8, 1e9 - 1), random(100, 900_000)];
  const ready = `${digits(random(1, 28), 2)}-${MONTHS[random(0, 11)]}`;
  const values = {
    PO_REFERENCE: orderNumber + item,
    PO_ID: number,
    ITEM_NUMBER: item,
    PO_NUMBER: orderNumber,
    COST_CENTRE: 'EXEL',
    CUSTOMER: 'TESCO',
    SOURCE: random(101_300, 101_399),
    HUB: 'TR',
    DESTINATION: random(101_300, 101_399),
    CARGO_READY: `${ready}-2027`,
    SCHED_NAME: digits(random(1, 999_999), 6),
    PROD_TYPE_ID: 'AMBIENT',
    DELIVERY_DATE: `${ready}-2028`,
    TRANSPORT_MODE: ['ROAD', 'SEA', 'AIR'][random(0, 2)],
    UNIT_COST: decimal(amount, 4),
    UNIT_CURRENCY: 'USD',
    ITEM_DESCRIPTION: ['T-SHIRT LARGE', 'SALT &amp; PEPPER SET', 'GARDEN CHAIR'][random(0, 2)],
    LOAD_TYPE: 'CY/CY',
    FREIGHT_TERMS: 'PPD',
    PO_DU_TYPE: 'PCS',
    PO_QTY: random(1, 5000),
    PO_VERSION: random(0, 3),
    SUPP_BKG_ACTION: 'SBA ACCEPTED',
    CUST_STATUS: 'Open',
    SPECIAL_INSTRUCTIONS: `${random(1, 99_999)}|${orderNumber}|N|900|100|Y|BDCGP|BDCGP|GBP|Y|S|${item}|EVENT|SS08|Y|Y|128`,
  };
  return { text: `    <PURCHASE_ORDER>\n${elements(values, 6)}    </PURCHASE_ORDER>\n`, amount };
}

export function writeOrders(folder, size) {
  const header = {
    EVENT_DESTINATION_TYPE: 'MTS',
    EVENT_DESTINATION_NAME: 'IILV',
    EVENT_SOURCE_NAME: 'TESCO GC3',
    EVENT_DATE: '20270301',
    EVENT_TIME: '06:33:01',
    EVENT_ACTION: 'A',
  };
  return writeEntries(join(folder, 'po_0001.xml'), size, {
    opening: `<OBS_POM_IN><EVENT>\n  <EVENT_HEADER>\n${elements(header, 4)}  </EVENT_HEADER>\n  <EVENT_DETAIL><PURCHASE_ORDERS>\n`,
    entry: order,
    closing: '  </PURCHASE_ORDERS></EVENT_DETAIL>\n</EVENT></OBS_POM_IN>\n',
    scale: 4,
  });
}
