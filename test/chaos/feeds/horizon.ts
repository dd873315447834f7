// Plain appends to a table with no key, behind a gate that renames each file.
import type { Partner } from '../partner.ts';
import { type Feed, MOST_WAITING, padded, pounds } from './feed.ts';

const WHEN = '20270301205438';
const OUTLET = '       599   19';
const right = (value, width: number): string => String(value).padStart(width);
const money = (pence: number, width: number): string => right(`+${pounds(pence)}`, width);

function fileOf(stem: string, session: number, amounts: readonly number[], total: number): string {
  const sale = (pence: number, at: number): string =>
    `OTX${OUTLET}AA ${right(session, 10)}${right(at, 5)} 1SIN001         2027030114380041438006 200  1 10NN         1   11   19${money(pence, 13)}         1`;
  return [
    `TFHTMSTX  50${stem}${WHEN}NOR`,
    `SFH${OUTLET}OTRAN   1${WHEN}`,
    ...amounts.map(sale),
    `SFT${OUTLET}${WHEN}${right(amounts.length, 8)}${money(total, 15)}`,
    `TFT${WHEN}     1${money(total, 15)}\n`,
  ].join('\n');
}

export function horizon(partner: Partner, dice): Feed {
  const rows: string[] = [];
  let count = 0;
  const unloaded = (names: string[]): string[] => names.filter((name) => name.endsWith('.TPB'));
  return {
    async more() {
      const { names, waiting, gone } = await partner.look('horizon');
      if (waiting.length + unloaded(names).length > MOST_WAITING || count === 999) return;
      await partner.perhapsRepeat(
        dice,
        gone.filter(({ name }) => !names.includes(`${name}B`)),
      );
      const stem = `W_060${padded(++count, 3)}`;
      const amounts = dice.many(dice.between(1, 40), () => dice.between(1, 99_999));
      const isBad = dice.oneIn(6);
      const text = fileOf(
        stem,
        count,
        amounts,
        amounts.reduce((sum, pence) => sum + pence, isBad ? 1 : 0),
      );
      const good = { status: 'accepted', read: amounts.length + 4 };
      const outcomes = isBad
        ? { 'horizon-gate': { status: 'rejected' } }
        : { 'horizon-gate': { ...good, again: 'accepted' }, 'horizon-mi': good };
      await partner.give({ place: 'horizon', name: `${stem}.TP`, text, outcomes });
      if (!isBad) rows.push(...amounts.map((pence, at) => `${count}|${at}|${pence}`));
    },
    async busy() {
      const { names, waiting } = await partner.look('horizon');
      return [waiting.length > 0 && 'horizon-gate', unloaded(names).length > 0 && 'horizon-mi'].filter(Boolean);
    },
    expectations: () => [
      {
        what: 'mi_transaction',
        expected: rows,
        found: 'select session_seq, txn_seq, cast(amount * 100 as integer) from mi_transaction',
      },
    ],
  };
}
