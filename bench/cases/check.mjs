import { polarsPython } from '../polars.mjs';
import { node, waybill } from '../processes.mjs';
import { checkedCount, decimal, printedTotals, units } from '../totals.mjs';

function checkedTotals(stdout) {
  const totals = JSON.parse(stdout).files.flatMap((file) => file.totals.filter(({ field }) => field === 'total'));
  const sum = totals.reduce((pence, { computed }) => pence + units(computed), 0n);
  return { count: checkedCount(stdout, 'OTX'), sum: decimal(sum, 2) };
}

export const check = (files) => ({
  command: waybill('-C', 'examples/horizon-mi', 'check', 'horizon-mi', '--json', ...files),
  totals: checkedTotals,
});

export default [
  ...['day', 'single'].map((input) => ({
    name: `check-${input}`,
    work: 'Check fixed width',
    input,
    target: { speed: 6, goal: 10, megabytes: 300 },
    sides: ({ folder, files }) => ({
      peer: { name: 'Polars', command: [polarsPython(), 'bench/peers/polars_otx.py', folder], totals: printedTotals },
      waybill: check(files),
    }),
  })),
  {
    name: 'check-start-up',
    input: 'ten-lines',
    target: { extraSeconds: 0.2 },
    sides: ({ files }) => ({ peer: { name: 'node -e 0', command: [node, '-e', '0'] }, waybill: check(files) }),
  },
];
