import { counted, sizeText } from '../../finding/quantity.ts';
import { sample } from '../../operations/contracts/sample.ts';
import { command } from '../command.ts';
import { styled } from '../terminal/line.ts';

export const sampleCommand = command({
  operation: sample,
  positional: ['contract'],
  examples: [
    'waybill sample payments --out inbox --records 100000',
    'waybill sample nacha --out samples --seed 7 --broken',
  ],
  draw: ({ files, broken, unbroken, list }) => [
    ...files.flatMap(({ path, records, bytes, notes }) => [
      `Wrote ${path}: ${counted(records, 'record')}, ${sizeText(bytes)}`,
      ...notes.map((note) => styled(`  ${note}`, 'yellow')),
    ]),
    ...(list
      ? [`Wrote ${counted(broken.length, 'broken file')}. ${list} gives the rule and the finding of each.`]
      : []),
    ...(unbroken.length ? ['', `${counted(unbroken.length, 'rule')} could not be broken alone:`] : []),
    ...unbroken.map(({ rule, why }) => [`  ${rule}`, styled(` (${why})`, 'dim')]),
  ],
});
