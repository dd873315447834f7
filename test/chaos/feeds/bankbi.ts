// Sets that replace earlier ones, files in parts, and no identity: only the record of sources stops a second load.
import type { Partner } from '../partner.ts';
import { dayAfter, type Feed, MOST_WAITING, padded } from './feed.ts';

const HEADER =
  'CompanyCode,BalanceDate,BalanceSource,Level,ReportType,BalanceType,BankCode,BranchCode,CostCentreCode,CurrencyCode,' +
  'BalanceLocal,BalanceActual,AverageLocal,AverageActual,RiskWeightedLocal,RiskWeightedActual';

export function bankbi(partner: Partner, dice): Feed {
  const sets = new Map<string, string[]>();
  const branches = new Set<string>();
  let count = 0;
  return {
    async more() {
      const { waiting } = await partner.look('bank');
      if (waiting.length > MOST_WAITING) return;
      // Two files for one set in one batch would be held.
      const replaces = waiting.length === 0 && sets.size > 0 && dice.oneIn(2);
      const date = replaces ? dice.pick([...sets.keys()]) : dayAfter('2020-01-01', count);
      const isBad = dice.oneIn(6);
      const parts = !isBad && dice.oneIn(3) ? ['_part1of2', '_part2of2'] : [''];
      const stem = `measures_${padded(++count, 4)}`;
      const rows: string[] = [];
      for (const part of parts) {
        const facts = dice.many(dice.between(1, 8), (at) => [rows.length + at, `B${count}`, dice.below(1e6)]);
        const lines = facts.map(
          ([code, branch, amount]) =>
            `BANK1,${date},FINANCE,F1,BS,ACTUAL,${code},${branch},CC1,GBP,${amount},${isBad ? 'none' : amount},,,,`,
        );
        rows.push(...facts.map((fact) => [date, ...fact].join('|')));
        const outcomes = { bankbi: isBad ? { status: 'rejected' } : { status: 'accepted', read: facts.length } };
        await partner.give({
          place: 'bank',
          name: `${stem}${part}.csv`,
          text: `${[HEADER, ...lines].join('\n')}\n`,
          outcomes,
        });
      }
      if (isBad) return;
      sets.set(date, rows);
      branches.add(`B${count}`);
    },
    busy: async () => ((await partner.look('bank')).waiting.length > 0 ? ['bankbi'] : []),
    expectations: () => [
      {
        what: 'fact_measure',
        expected: [...sets.values()].flat(),
        found:
          'select cast(balance_date as text), bank_code, branch_code, cast(balance_local as integer) from fact_measure',
      },
      { what: 'dim_branch', expected: [...branches], found: 'select branch_code from dim_branch' },
    ],
  };
}
