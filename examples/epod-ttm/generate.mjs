// Writes an import of a site's loads and jobs. The same options always give the same bytes.
import { createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { matching, realDate, runAsCommand, whole } from '../generating.mjs';

const usage = `Usage: node generate.mjs --out DIR [options]
  --loads N   (default 100)
  --jobs N    on each load (default 20)
  --first N   the first load's number, so that another file brings other loads (default 1)
  --site ID   letters and digits (default LF1)
  --date DAY  the day of the planned starts (default 2027-03-01)
  --seed N    (default 1)
It prints the numbers of loads, jobs, containers and products.`;

const CUSTOMERS = ['Harbour Stores', 'Fish &amp; Chips Café', 'Mill Lane Bakery', "O'Neill Motors", 'The Old Bell'];
const STREETS = ['Quay Street', 'Station Road', 'Church Lane', 'Park Avenue', 'High Street'];
const PRODUCTS = { OIL20: 'Oil, 20 l', SALT5: 'Salt, 5 kg', FLOUR16: 'Flour, 16 kg', CUPS500: 'Cups, box of 500' };
const LOOSE = '000000000000';

const elements = (tags) => Object.entries(tags).reduce((xml, [tag, value]) => `${xml}<${tag}>${value}</${tag}>`, '');
const clock = (date, minutes) => new Date(Date.parse(date) + minutes * 60_000).toJSON().slice(0, 19);

/** Numbers from 0 to 255 that depend only on the seed and the name. */
const diceFor = (seed, name) => createHash('md5').update(`${seed} ${name}`).digest();

/** Most jobs have one pallet, and one in four has loose products too. */
function containersOf(id, dice, made) {
  const products = Object.entries(PRODUCTS);
  return [`PAL-${id}`, ...(dice[0] % 4 === 0 ? [LOOSE] : [])].map((container, at) => {
    const [code, description] = products[dice[1 + at] % products.length];
    const product = elements({ PRODUCT_CODE: code, DESCRIPTION: description, QUANTITY: 1 + (dice[3 + at] % 24) });
    made.containers++;
    made.products++;
    const kind = container === LOOSE ? {} : { DESCRIPTION: 'Pallet' };
    return elements({ CONTAINER: elements({ CONTAINER_ID: container, ...kind, PRODUCT: product }) });
  });
}

function jobOf(number, { seed, date }, made) {
  const dice = diceFor(seed, `J${number}`);
  const tags = elements({
    JOB_ID: `J${number}`,
    JOB_CODE: `SO-${1000 + number}`,
    JOB_TYPE: dice[5] % 5 === 0 ? 'C' : 'D',
    CUSTOMER_NAME: CUSTOMERS[dice[6] % CUSTOMERS.length],
    ADDRESS: `${1 + dice[7]} ${STREETS[dice[8] % STREETS.length]}`,
    POSTCODE: `BS${1 + (dice[9] % 16)} ${dice[10] % 10}DJ`,
    PLANNED_START: clock(date, 8 * 60 + 2 * dice[11]),
  });
  return `<JOB>${tags}${containersOf(number, dice, made).join('')}</JOB>\n`;
}

/** `dates`, if given, has each load's day in turn. */
export function generateLoads({ out, dates = [], ...options }) {
  const { loads = 100, jobs = 20, first = 1, site = 'LF1', seed = 1 } = options;
  const made = { file: `import_${site}_${first}.xml`, loads, jobs: loads * jobs, containers: 0, products: 0 };
  mkdirSync(out, { recursive: true });
  const file = openSync(join(out, made.file), 'w');
  writeFileSync(file, `<?xml version="1.0" encoding="UTF-8"?>\n<EPOD_IMPORT>${elements({ SITE_ID: site })}\n`);
  for (let load = first; load < first + loads; load++) {
    const date = dates[load - first] ?? options.date ?? '2027-03-01';
    const [van, driver, start] = diceFor(seed, `L${load}`);
    const tags = elements({
      LOAD_ID: `L${load}`,
      VEHICLE_ID: `VAN-${van}`,
      DRIVER_ID: `D${driver}`,
      PLANNED_START: clock(date, 6 * 60 + (start % 120)),
    });
    const stops = Array.from({ length: jobs }, (_, at) => jobOf((load - 1) * jobs + at + 1, { seed, date }, made));
    writeFileSync(file, `<LOAD>${tags}\n${stops.join('')}</LOAD>\n`);
  }
  writeFileSync(file, '</EPOD_IMPORT>\n');
  closeSync(file);
  return made;
}

const readers = {
  loads: whole,
  jobs: whole,
  first: (text) => whole(text) || undefined,
  site: matching(/^\w+$/),
  date: realDate,
};
runAsCommand(import.meta.url, usage, readers, generateLoads);
