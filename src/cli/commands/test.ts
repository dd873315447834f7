import { counted } from '../../finding/quantity.ts';
import { type CaseResult, sideBySide, test } from '../../operations/cases/test.ts';
import { command } from '../command.ts';
import { type Line, styled } from '../terminal/line.ts';

function drawCase({ name, file, passed, failures }: CaseResult): Line[] {
  return [
    ['  ', passed ? styled('pass', 'green') : styled('FAIL', 'red', 'bold'), `  ${name}`],
    ...failures.flatMap((failure): Line[] => [
      ['        ', styled(`${file}:${failure.line}`, 'cyan'), `: ${failure.subject}`],
      ...sideBySide(failure).map((line, at) =>
        styled(`          ${line}`, at < failure.expected.length ? 'green' : 'red'),
      ),
    ]),
  ];
}

export const testCommand = command({
  operation: test,
  positional: ['names'],
  examples: ['waybill test', "waybill test payments 'wrong total'", 'waybill test --junit results.xml'],
  draw: ({ cases, passed, failed }) => [
    ...cases.flatMap((each, at) => [
      ...(each.file === cases[at - 1]?.file ? [] : [styled(each.file, 'bold')]),
      ...drawCase(each),
    ]),
    '',
    [
      `${counted(cases.length, 'case')}: `,
      failed === 0 ? styled('all passed', 'green') : styled(`${failed} failed, ${passed} passed`, 'red'),
    ],
  ],
});
