import { node } from '../processes.mjs';
import { printedTotals } from '../totals.mjs';

function objectsAgainst(name, script, layout, record) {
  return ({ files: [file] }) => ({
    peer: { name, command: [node, script, file], totals: printedTotals },
    waybill: { command: [node, 'bench/programs/objects.mjs', layout, record, file], totals: printedTotals },
  });
}

export default [
  {
    name: 'objects-fixed',
    input: 'single',
    target: { speed: 5 },
    sides: objectsAgainst(
      '@evologi/fixed-width',
      'bench/peers/evologi-otx.mjs',
      'examples/horizon-mi/layouts/horizon.yaml',
      'OTX',
    ),
  },
  {
    name: 'objects-csv',
    input: 'postings',
    target: { speed: 1 },
    sides: objectsAgainst('uDSV', 'bench/peers/udsv-csv.mjs', 'bench/layouts/postings.yaml', 'posting'),
  },
];
