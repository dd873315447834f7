import { counted } from '../../finding/quantity.ts';
import { lint } from '../../operations/contracts/lint.ts';
import { command } from '../command.ts';
import { drawProblem } from '../terminal/diagnostic.ts';
import { styled } from '../terminal/line.ts';

export const lintCommand = command({
  operation: lint,
  positional: ['contracts'],
  examples: ['waybill lint', 'waybill lint layouts/payments.yaml'],
  draw: ({ contracts, problems }, screen) => [
    ...problems.flatMap((problem) => drawProblem(problem, screen)),
    [
      `${counted(contracts.length, 'contract')}: `,
      problems.length === 0 ? styled('no problems', 'green') : styled(counted(problems.length, 'problem'), 'red'),
    ],
  ],
});
