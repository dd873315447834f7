import { join } from 'node:path';
import { polarsPython } from '../polars.mjs';
import { waybill } from '../processes.mjs';
import { parquetTotals } from '../totals.mjs';

export default [
  {
    name: 'convert-parquet',
    work: 'Convert fixed width to Parquet',
    input: 'single',
    target: { speed: 1.2, goal: 2 },
    sides({ folder, files: [file] }, scratch) {
      const [theirs, ours] = [join(scratch, 'peer.parquet'), join(scratch, 'waybill.parquet')];
      return {
        peer: {
          name: 'Polars',
          command: [polarsPython(), 'bench/peers/polars_otx.py', folder, theirs],
          totals: () => parquetTotals(theirs, 'amount'),
        },
        waybill: {
          command: waybill(
            '-C',
            'examples/horizon-mi',
            'convert',
            'horizon-mi',
            file,
            '--to',
            'parquet',
            '--out',
            ours,
          ),
          totals: () => parquetTotals(ours, 'amount'),
        },
      };
    },
  },
];
