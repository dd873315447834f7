import { polarsPython } from '../polars.mjs';
import { main, node } from '../processes.mjs';
import { checkedCount, convertedSum, printedTotals } from '../totals.mjs';

const SMALL_HEAP = '--max-old-space-size=128';

const peer = (name, ...command) => ({ name, command, totals: printedTotals });

function check({ layout, record, column, flags = [] }, file, scratch) {
  const sum = convertedSum(layout, file, record, column, scratch);
  return {
    command: [node, ...flags, main, 'check', '--json', layout, file],
    totals: (stdout) => ({ count: checkedCount(stdout, record), sum }),
  };
}

const postings = { layout: 'bench/layouts/postings.yaml', record: 'posting', column: 'amount' };
const orders = {
  layout: 'examples/purchase-orders/layouts/orders.yaml',
  record: 'order',
  column: 'unit_cost',
  flags: [SMALL_HEAP],
};

export default [
  {
    name: 'check-csv',
    work: 'Check CSV',
    input: 'postings',
    target: { speed: 1.2, goal: 2 },
    sides: ({ files: [file] }, scratch) => ({
      peers: [
        peer('DuckDB read_csv', node, 'bench/peers/duckdb-csv.mjs', file),
        peer('Polars', polarsPython(), 'bench/peers/polars_csv.py', file),
      ],
      waybill: check(postings, file, scratch),
    }),
  },
  {
    name: 'check-xml',
    work: 'Check XML',
    input: 'orders',
    target: { speed: 1, goal: 2 },
    sides: ({ files: [file] }, scratch) => ({
      peer: peer('saxes events', node, SMALL_HEAP, 'bench/peers/saxes.mjs', file, 'UNIT_COST', 'UNIT_COST'),
      waybill: check(orders, file, scratch),
    }),
  },
];
