import { counted } from '../../finding/quantity.ts';
import type { Check } from '../../operations/doctor/check.ts';
import { doctor } from '../../operations/doctor/doctor.ts';
import { command } from '../command.ts';
import { type Line, styled } from '../terminal/line.ts';

const INDENT = ' '.repeat(8);

function drawCheck({ kind, name, place, passed, problems }: Check): Line[] {
  const mark = problems.length === 0 ? styled('ok'.padEnd(8), 'green') : styled('failed'.padEnd(8), 'red', 'bold');
  const title = styled(kind === name ? kind : `${kind} ${name}`, 'bold');
  return [
    place === null ? [mark, title] : [mark, title, '  ', place],
    ...(passed.length === 0 ? [] : [[INDENT, styled(`worked: ${passed.join(', ')}`, 'dim')]]),
    ...problems.flatMap(({ message }) => message.split('\n').map((line) => INDENT + line)),
  ];
}

export const doctorCommand = command({
  operation: doctor,
  positional: [],
  examples: ['waybill doctor', 'waybill doctor --env test'],
  draw({ checks }) {
    const failed = checks.filter(({ problems }) => problems.length > 0).length;
    const verdict = failed === 0 ? styled('all well', 'green') : styled(`${failed} failed`, 'red');
    return [...checks.flatMap(drawCheck), '', [`${counted(checks.length, 'check')}: `, verdict]];
  },
});
