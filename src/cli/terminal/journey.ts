import { counted, grouped } from '../../finding/quantity.ts';
import type { Journey } from '../../operations/results/delivery.ts';
import type { LedgerFile } from '../../operations/results/ledger.ts';
import { drawStatus } from './files.ts';
import { type Line, styled } from './line.ts';

export function drawCounts({ direction, read, loaded, rejected, ignored }: LedgerFile): Line {
  if (direction === 'inbound')
    return `${grouped(read)} read = ${grouped(loaded)} loaded + ${grouped(rejected)} rejected + ${grouped(ignored)} ignored`;
  const left = rejected + ignored > 0 ? `; ${grouped(rejected)} withheld and ${grouped(ignored)} left out` : '';
  return `${counted(loaded, 'record')}${left}`;
}

export const drawBalance = ({ name, total, parts }: LedgerFile['balances'][number]): Line =>
  `${name}: ${total} in the source = ${parts.map((part) => `${part.total} ${part.name}`).join(' + ')}`;

export function drawJourney({ waits_for, answer, acknowledgement }: Journey): Line[] {
  const lines: Line[] = waits_for === null ? [] : [`It waits behind file ${waits_for}.`];
  if (answer)
    lines.push(
      [`Answered by ${answer.name}: `, drawStatus(answer.status)],
      ...answer.reasons.map((reason) => styled(`  ${reason}`, 'dim')),
    );
  if (acknowledgement) lines.push([`Acknowledgement ${acknowledgement.name}: `, drawStatus(acknowledgement.status)]);
  return lines;
}
