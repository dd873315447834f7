// A round trip: each day's extract goes to the partner, who hands it back to be loaded and passes on its acknowledgement.
import type { Partner } from '../partner.ts';
import { FIRST_DAY } from '../workspace.ts';
import { dayAfter, type Feed, pounds } from './feed.ts';

const ITEMS = [4908, 5563, 5001, 4911, 177];
const DAYS_AHEAD = 6;
const MOST_UNANSWERED = 2;
const nameOf = (date: string): string => `pf${date.replaceAll('-', '')}001.pay`;

function paymentsIn({ name, text }): string[] {
  const lines = text.trimEnd().split(/\r?\n/);
  if (Number(lines.at(-1).slice(5)) !== lines.length) return [`half of ${name}`];
  return lines
    .slice(1, -1)
    .map((line) => `${name}|${Number(line.slice(19, 23))}|${Number(line.slice(33).replace('.', ''))}`);
}

/** `clock.day` counts the days that have ended, and this feed moves it on. */
export function polfs(partner: Partner, dice, clock: { day: number }): Feed {
  /** Each day's amounts, in pence. Each is two source rows. */
  const days: { date: string; payments: [number, number][] }[] = [];
  let [inserted, relayed] = [0, 0];
  let unheard = false;
  const answered = (): Set<string> => new Set(partner.from('polfs').map(({ name }) => name));
  const sent = (): Set<string> => new Set(partner.from('exchange').map(({ name }) => name));

  function insertion(): string {
    const rows = days
      .slice(inserted)
      .flatMap(({ date, payments }) =>
        payments.flatMap(([item, pence]) =>
          [1, pence - 1].map((part) => `(date '${date}', '004925', ${item}, ${pounds(part)})`),
        ),
      );
    return `insert into polfs_transaction select * from (values ${rows.join(', ')}) t (day, branch, item, amount)
      where day not in (select trading_date from polfs_transaction)`;
  }

  return {
    async more() {
      if (clock.day < inserted && clock.day - answered().size < MOST_UNANSWERED) clock.day++;
    },
    async ask(api, isEnding) {
      if (isEnding || inserted - clock.day > DAYS_AHEAD / 2) return;
      // An insert whose reply was lost is made again, and adds only the days that are missing.
      while (days.length < clock.day + DAYS_AHEAD) {
        const payments = ITEMS.slice(dice.below(4)).map((item) => [item, dice.between(2, 999_999)]);
        days.push({ date: dayAfter(FIRST_DAY, days.length), payments });
      }
      const count = days.length;
      if ((await api('sql', { query: insertion(), write: true })).status === 200) inserted = count;
    },
    async relay() {
      for (; relayed < partner.received.length; relayed++) {
        const { place, name, text } = partner.received[relayed]!;
        if (place === 'polfs') await partner.places.put('exchange', name, text);
        unheard ||= place === 'polfs';
        if (place !== 'exchange' || partner.fed.some((fed) => fed.name === name)) continue;
        await partner.give({ place: 'polfs', name, text, outcomes: { 'sapads-payments': { status: 'accepted' } } });
      }
    },
    async busy() {
      const [isOwed, isUnanswered] = [unheard || sent().size < clock.day, answered().size < sent().size];
      unheard &&= !dice.oneIn(3);
      return [isOwed && 'polfs-payments', isUnanswered && 'sapads-payments'].filter(Boolean);
    },
    expectations() {
      const ended = days.slice(0, clock.day);
      const rows = (label: (date: string) => string): string[] =>
        ended.flatMap(({ date, payments }) => payments.map((payment) => [label(date), ...payment].join('|')));
      const answerTo = ({ name, hash }): string => `${name}|accepted|${hash}`;
      const answerIn = ({ text }): string =>
        /^ACK,([^,]*),(\w+),.*,(\w+)\r?\nEND,0\r?\n$/.exec(text)?.slice(1).join('|') ?? 'half an answer';
      return [
        { what: "SAPADS's files", expected: rows(nameOf), found: partner.from('exchange').flatMap(paymentsIn) },
        {
          what: 'sapads_payment',
          expected: rows(String),
          found: 'select cast(trading_date as text), item_id, cast(value * 100 as integer) from sapads_payment',
        },
        {
          what: "SAPADS's answers",
          expected: [...new Set(partner.from('exchange').map(answerTo))],
          found: [...new Set(partner.from('polfs').map(answerIn))],
        },
      ];
    },
  };
}
