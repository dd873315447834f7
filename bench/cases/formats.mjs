import { main, node } from '../processes.mjs';
import { checkedCount, convertedSum, printedTotals } from '../totals.mjs';

function checkAgainst({ peer, script, layout, record, column, flags = [] }) {
  return ({ files: [file] }, scratch) => {
    const sum = convertedSum(layout, file, record, column, scratch);
    return {
      peer: { name: peer, command: [node, ...flags, script, file], totals: printedTotals },
      waybill: {
        command: [node, ...flags, main, 'check', '--json', layout, file],
        totals: (stdout) => ({ count: checkedCount(stdout, record), sum }),
      },
    };
  };
}

export default [
  {
    name: 'check-csv',
    input: 'postings',
    target: { speed: 1 },
    sides: checkAgainst({
      peer: 'DuckDB read_csv',
      script: 'bench/peers/duckdb-csv.mjs',
      layout: 'bench/layouts/postings.yaml',
      record: 'posting',
      column: 'amount',
    }),
  },
  {
    name: 'check-xml',
    input: 'orders',
    target: { speed: 1 / 1.3 },
    sides: checkAgainst({
      peer: 'saxes events',
      script: 'bench/peers/saxes-orders.mjs',
      layout: 'examples/purchase-orders/layouts/orders.yaml',
      record: 'order',
      column: 'unit_cost',
      flags: ['--max-old-space-size=128'],
    }),
  },
];
