// Writes a file of purchase orders. The same options always give the same bytes.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { digits, runAsCommand, seeded, whole, write } from '../generating.mjs';

const usage = `Usage: node generate.mjs --out DIR [options]
  --orders N      orders in the file (default 1000)
  --failing P     the percentage that break a rule (default 10)
  --repeating P   the percentage that repeat a reference at a higher version (default 10)
  --seed N        also numbers the file and its references (default 1)
It prints the numbers of orders, of those that fail, repeat and make a new row, and the exact sum of the unit costs.`;

const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];
const LOCATIONS = [101314, 101319, 101320, 101321];
const FAULTS = [
  { COST_CENTRE: 'NONE' },
  { CUSTOMER: 'UNKNOWN' },
  { DESTINATION: 999999 },
  { PROD_TYPE_ID: 'LIVE' },
  { DELIVERY_DATE: '01-JAN-2020' },
  { UNIT_CURRENCY: 'XXX', PO_DU_TYPE: 'BAG' },
];
const HEADER = {
  EVENT_DESTINATION_TYPE: 'MTS',
  EVENT_DESTINATION_NAME: 'IILV',
  EVENT_SOURCE_NAME: 'TESCO GC3',
  EVENT_TIME: '06:33:01',
  EVENT_ACTION: 'A',
};
/** Only this many orders are remembered for repeating, so that memory does not grow with the file. */
const REMEMBERED = 1000;

const cost = (units) => digits(units, 5).replace(/\d{4}$/, '.$&');
const elements = (values, indent) =>
  Object.entries(values)
    .map(([tag, value]) => `${' '.repeat(indent)}<${tag}>${value}</${tag}>\n`)
    .join('');

function tags({ id, number, item, version }, units, random) {
  const pick = (choices) => choices[random(0, choices.length - 1)];
  const day = `${digits(random(1, 28), 2)}-${pick(MONTHS)}`;
  return {
    PO_REFERENCE: number + item,
    PO_ID: id,
    ITEM_NUMBER: item,
    PO_NUMBER: number,
    COST_CENTRE: pick(['EXEL', 'DHL']),
    CUSTOMER: 'TESCO',
    SOURCE: pick(LOCATIONS),
    HUB: 'TR',
    DESTINATION: pick(LOCATIONS),
    CARGO_READY: `${day}-2027`,
    SCHED_NAME: digits(random(1, 999_999), 6),
    PROD_TYPE_ID: pick(['AMBIENT', 'CHILLED', 'FROZEN']),
    DELIVERY_DATE: `${day}-2028`,
    TRANSPORT_MODE: pick(['ROAD', 'SEA', 'AIR']),
    UNIT_COST: cost(units),
    UNIT_CURRENCY: pick(['GBP', 'EUR', 'USD']),
    ITEM_DESCRIPTION: pick(['T-SHIRT LARGE', 'SALT &amp; PEPPER SET', 'GARDEN CHAIR']),
    LOAD_TYPE: 'CY/CY',
    FREIGHT_TERMS: 'PPD',
    PO_DU_TYPE: pick(['PCS', 'CTN', 'PAL']),
    PO_QTY: random(1, 5000),
    PO_VERSION: version,
    SUPP_BKG_ACTION: 'SBA ACCEPTED',
    CUST_STATUS: 'Open',
    SPECIAL_INSTRUCTIONS: `${random(1, 99_999)}|${number}|N|900|100|Y|BDCGP|BDCGP|GBP|Y|S|${item}|EVENT|SS08|Y|Y|128`,
  };
}

export function generateOrders({ out, orders = 1000, failing = 10, repeating = 10, seed = 1, date = '2027-03-01' }) {
  if (failing + repeating > 100) throw new Error('--failing and --repeating exceed 100');
  const header = { ...HEADER, EVENT_DATE: date.replaceAll('-', '') };
  const random = seeded(seed);
  const counts = { orders, failed: 0, repeated: 0, inserted: 0 };
  const recent = [];
  let sum = 0n;

  function order(id) {
    const units = random(100, 900_000);
    sum += BigInt(units);
    const fresh = { id, number: `${459 + seed}-${digits(id, 6)}`, item: random(1e8, 1e9 - 1), version: 0 };
    const lot = random(0, 99);
    if (lot < failing) {
      counts.failed++;
      return { ...tags(fresh, units, random), ...FAULTS[random(0, FAULTS.length - 1)] };
    }
    if (lot < failing + repeating && recent.length > 0) {
      counts.repeated++;
      const earlier = recent[random(0, recent.length - 1)];
      earlier.version++;
      return tags(earlier, units, random);
    }
    recent[counts.inserted++ % REMEMBERED] = fresh;
    return tags(fresh, units, random);
  }

  function* document() {
    yield `<OBS_POM_IN><EVENT>\n  <EVENT_HEADER>\n${elements(header, 4)}  </EVENT_HEADER>\n`;
    yield '  <EVENT_DETAIL><PURCHASE_ORDERS>\n';
    for (let id = 1; id <= orders; id++) yield `    <PURCHASE_ORDER>\n${elements(order(id), 6)}    </PURCHASE_ORDER>\n`;
    yield '  </PURCHASE_ORDERS></EVENT_DETAIL>\n</EVENT></OBS_POM_IN>\n';
  }

  const file = `orders_${digits(seed, 4)}.xml`;
  mkdirSync(out, { recursive: true });
  write(join(out, file), document());
  return { file, ...counts, unit_cost: cost(sum) };
}

const readers = { orders: whole, failing: whole, repeating: whole };
runAsCommand(import.meta.url, usage, readers, generateOrders);
