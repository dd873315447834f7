import { counted, grouped } from '../../finding/quantity.ts';
import { type Verified, verify } from '../../operations/upkeep/verify.ts';
import { command } from '../command.ts';
import { type Line, styled } from '../terminal/line.ts';

const LISTED = 100;

const drawDifference = ({ kind, file_id, name, message }: Verified['differences'][number]): Line => [
  styled(kind, kind === 'fault' ? 'red' : 'yellow', 'bold'),
  `: ${file_id === null ? '' : `file ${file_id}, ${name}: `}${message}`,
];

export const verifyCommand = command({
  operation: verify,
  positional: ['interface'],
  examples: ['waybill verify', 'waybill verify payments --since 2027-03-01', 'waybill verify --quick --allow-edits'],
  draw({ files, pruned, contents, tables, compared, uncompared, differences, sound }) {
    const [faults, edits] = ['fault', 'edit'].map((wanted) => differences.filter(({ kind }) => kind === wanted));
    const verdict =
      differences.length === 0
        ? 'All is as the ledger says.'
        : `${counted(faults!.length, 'fault')}, and ${counted(edits!.length, 'edit')} from outside Waybill's steps.`;
    return [
      ...[...faults!, ...edits!].slice(0, LISTED).map(drawDifference),
      ...(differences.length > LISTED ? [`--json lists the other ${grouped(differences.length - LISTED)}.`] : []),
      `Checked ${counted(files, 'file')}, ${counted(contents, 'archived content')}, and ${counted(compared, 'row')} in ${counted(tables, 'table')}.`,
      ...(pruned > 0 ? [`The bytes of ${counted(pruned, 'file')} were pruned.`] : []),
      ...(uncompared > 0
        ? [`${counted(uncompared, 'row')} cannot be compared: pruned, or since reshaped or mixed.`]
        : []),
      styled(verdict, sound ? 'green' : 'red'),
    ];
  },
});
