// The three kinds of file. Each `writeDetails` writes one sub-file's records and gives their total in pence.

const EVENT_MODE = 20;
const EVENT_ITEMS = [919, 923, 930, 931];
const PAYOUT_ITEMS = [177, 178, 179, 181, 192, 235, 291, 300, 4565, 4907, 4908, 4911, 4925, 4927, 5001, 5563];
const STOCK_UNITS = ['AA', 'AA', 'BB', 'CC', '01', '06', 'SP1'];
const OTHER_MODES = [15, 17, 19];
/** In tenths of a second. */
const OPENING = 8 * 36_000;
const TRADING_HOURS = 10 * 36_000;

const pick = (random, choices) => choices[random(0, choices.length - 1)];
const versionOf = (item) => 1 + (item % 40);
/** Low numbers sell far more often than high ones. */
const saleItem = (random) => 1000 + random(0, random(0, random(0, 3400)));

/** The time by which a share of the day's trade is done. Lunchtime is about three times as busy as opening and closing. */
const timeAfter = (share) => OPENING + Math.floor(TRADING_HOURS * (share + 0.08 * Math.sin(2 * Math.PI * share)));

function clock(tenths) {
  const minutes = Math.floor(tenths / 600) % 1440;
  return Math.floor(minutes / 60) * 100_000 + (minutes % 60) * 1000 + (tenths % 600);
}

function clerksOf({ unit }, random) {
  const letters = (seed) => String.fromCharCode(...[1, 26, 676].map((step) => 65 + (Math.floor(seed / step) % 26)));
  return Array.from({ length: random(2, 6) }, (_, index) => ({
    name: `${letters(unit * 31 + index * 977)}00${1 + (index % 3)}`,
    till: 1 + index,
    stockUnit: pick(random, STOCK_UNITS),
    balancePeriod: random(1, 3),
  }));
}

function writeEvent({ begin, day, random }, clerk, time) {
  const record = begin('OTX').blank(18).number(clerk.till, 2);
  record.text(random(0, 3) === 0 ? '' : clerk.name, 15).text(day.digits);
  record.blank(7).number(clock(time), 7, 7).blank(12);
  record.number(pick(random, EVENT_ITEMS), 10).blank(5).number(EVENT_MODE, 5).blank(23).end();
}

function writeLine({ begin, day, random }, basket, item, pence, quantity) {
  const { clerk, time, sign } = basket;
  const record = begin('OTX')
    .text(clerk.stockUnit, 3)
    .number(basket.session, 10)
    .number(++basket.lines, 5);
  record.number(clerk.till, 2).text(clerk.name, 15).text(day.digits);
  record.number(clock(time), 7, 7).number(clock(time + random(1, 300)), 7, 7);
  record.number(day.week, 2).number(day.ofWeek, 2, 2).number(clerk.balancePeriod, 3).number(random(0, 3), 2);
  record
    .number(sign < 0 ? 1 : 0, 1)
    .text(basket.refund)
    .text(basket.fallback);
  record.number(item, 10).number(versionOf(item), 5).number(basket.mode, 5);
  record.money(sign * pence, 13).number(sign * quantity, 10);
  if (random(1, 1000) <= 105) record.number(random(1, 9999), 5).blank(1).number(random(0, 1e9), random(10, 24), 10);
  record.end();
}

/** Up to three items and then the tender, which repeats their amount with the same sign. */
function writeBasket(subFile, basket, room) {
  const { random } = subFile;
  const items = Math.min(random(1, 3), Math.max(room - 1, 1));
  let sum = 0;
  for (let line = 0; line < items; line++) {
    const isPayout = random(1, 100) <= 12;
    const item = isPayout ? pick(random, PAYOUT_ITEMS) : saleItem(random);
    const quantity = isPayout || random(0, 3) > 0 ? 1 : random(2, 12);
    const pence = isPayout
      ? random(1000, 30_000)
      : quantity * (19 + ((item * 37) % 900) + random(0, 1) * random(0, 4000));
    writeLine(subFile, basket, item, pence, quantity);
    sum += pence;
  }
  if (items === room) return basket.sign * sum;
  writeLine(subFile, basket, random(1, 2), sum, 1);
  return 2 * basket.sign * sum;
}

export const transactions = {
  fileType: 'TMSTX',
  subFileType: 'OTRAN',
  subFileSizes: [200, 1900],
  writeDetails(subFile) {
    const { count, outlet, random } = subFile;
    const clerks = clerksOf(outlet, random);
    let session = random(100_000, 900_000);
    let total = 0;
    for (let written = 0; written < count; ) {
      const clerk = pick(random, clerks);
      const time = timeAfter((written + random(0, TRADING_HOURS) / TRADING_HOURS) / count);
      // A basket averages three records, so this makes one record in twenty an event.
      if (random(1, 1000) <= 136) {
        writeEvent(subFile, clerk, time);
        written++;
        continue;
      }
      session += random(1, 40);
      const sign = random(1, 1000) <= 84 ? -1 : 1;
      const mode = random(1, 100) <= 92 ? 1 : pick(random, OTHER_MODES);
      const refund = sign < 0 && random(0, 1) === 0 ? 'Y' : 'N';
      const basket = { clerk, time, session, sign, mode, refund, fallback: random(0, 199) === 0 ? 'Y' : 'N', lines: 0 };
      total += writeBasket(subFile, basket, count - written);
      written += basket.lines;
    }
    return total;
  },
};

export const cashAccounts = {
  fileType: 'TMSCA',
  subFileType: 'CASHA',
  subFileSizes: [60, 300],
  writeDetails({ begin, count, day, random }) {
    let total = 0;
    for (let index = 0; index < count; index++) {
      const isStock = index >= count / 2;
      const pence = isStock ? random(0, 500_000) : random(-200_000, 12_000_000);
      const record = begin(isStock ? 'STX' : 'CAC').number(day.week, 2);
      if (isStock) {
        record
          .number(1000 + index, 10)
          .number(versionOf(1000 + index), 5)
          .text(day.digits);
        record.number(random(0, 5000), 10).money(pence, 13, false).end();
      } else {
        record
          .number((1 + 7 * index) % 10_000, 4, 4)
          .money(pence, 13)
          .end();
      }
      total += pence;
    }
    return total;
  },
};

/** A client takes the place of the outlet in these sub-files. */
export const clientSummaries = {
  fileType: 'TMSCT',
  subFileType: 'CLTSM',
  subFileSizes: [5, 60],
  writeDetails({ begin, count, day, random }) {
    let total = 0;
    for (let index = 0; index < count; index++) {
      const item = saleItem(random);
      const transactionCount = random(1, 20_000);
      const pence = transactionCount * random(20, 5000);
      const record = begin('CLT').number(item, 10).number(versionOf(item), 5).text(day.digits);
      record.number(transactionCount, 10).money(pence, 15).end();
      total += pence;
    }
    return total;
  },
};
