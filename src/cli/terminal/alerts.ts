import type { Alert, ListedAlert } from '../../operations/watch/alerts.ts';
import { type Line, styled } from './line.ts';
import { minuteText } from './time.ts';

const minute = (time: string): string => `${minuteText(time)} UTC`;

function fate({ raised_at, closed_at, dismissed }: Alert): string {
  const raised = `raised ${minute(raised_at)}`;
  if (closed_at === null) return raised;
  if (!dismissed) return `${raised}, closed ${minute(closed_at)}`;
  return `${raised}, dismissed by ${dismissed.by} ${minute(closed_at)}${dismissed.reason ? `: ${dismissed.reason}` : ''}`;
}

function drawNotice({ channel, event, status, attempts, error }: ListedAlert['notices'][number]): Line {
  const what = { raised: '', closed: 'closing ', report: 'report ' }[event];
  if (status === 'sent') return styled(`    ${what}sent to ${channel}`, 'dim');
  const tries = attempts > 0 ? ` (attempt ${attempts}: ${error})` : '';
  return styled(`    ${what}${status === 'pending' ? 'not yet' : 'never'} sent to ${channel}${tries}`, 'yellow');
}

/** A message is what the reader came for, so it has lines of its own and is never cut. */
export function drawAlert(alert: Alert & Partial<ListedAlert>): Line[] {
  const colour = alert.kind === 'at-risk' || alert.kind === 'held' ? 'yellow' : 'red';
  return [
    [
      styled(`${alert.id} `, 'bold'),
      styled(alert.kind, alert.closed_at === null ? colour : 'dim'),
      alert.interface ? ` ${alert.interface}` : '',
      styled(`  ${fate(alert)}`, 'dim'),
    ],
    ...alert.message.split('\n').map((line) => `    ${line}`),
    ...(alert.notices ?? []).map(drawNotice),
  ];
}
