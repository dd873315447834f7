import { alerts } from '../../operations/watch/alerts.ts';
import { command } from '../command.ts';
import { drawAlert } from '../terminal/alerts.ts';

export const alertsCommand = command({
  operation: alerts,
  positional: ['interface'],
  examples: ['waybill alerts', 'waybill alerts payments --state all --kind missing --last 20'],
  draw: ({ alerts, more }) => [
    ...(more ? [`For older alerts, add --before ${alerts[0]!.id}`] : []),
    ...(alerts.length === 0 ? ['No alerts.'] : alerts.flatMap(drawAlert)),
  ],
});
