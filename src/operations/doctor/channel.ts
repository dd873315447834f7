import type { Interface } from '../../contract/interface/model.ts';
import { Failure } from '../../finding/failure.ts';
import type { Context } from '../context.ts';
import { channelOf, surroundingsOf } from '../premises/channels.ts';
import { type Check, checked } from './check.ts';

const TEST = {
  subject: 'A test from Waybill',
  text: 'This channel works. Nothing is wrong, and nothing needs to be done.',
  data: { event: 'test' },
};

/** With `notify`, the channels that take alerts are sent a message. A partner's and a follow-up's never are. */
export function checkChannels(context: Context, contracts: readonly Interface[], notify: boolean): Promise<Check>[] {
  const { channels, alerts, heartbeat } = context.workspace.settings();
  const followed = contracts.flatMap(({ followUps }) => followUps.flatMap(({ to }) => to ?? []));
  const used = [...alerts.flatMap(({ to }) => to), ...followed];
  const checks = [...new Set([...Object.keys(channels), ...used])].map((name) =>
    checked('channel', name, async (trial) => {
      const channel = channelOf(context, name);
      trial.passed(await channel.probe());
      if (!used.includes(name))
        throw new Failure(
          'usage',
          `nothing is ever sent to it\nAdd a route to waybill.yaml: alerts: [{ to: ${name} }]`,
        );
      if (!notify || !alerts.some(({ to, report }) => !report && to.includes(name))) return;
      await channel.send(TEST);
      trial.passed('send');
    }),
  );
  if (heartbeat === undefined) return checks;
  // A call would tell the monitor that a pass had ended.
  const reach = checked('channel', 'heartbeat', async (trial) => {
    const { openChannel } = await import('../../notify/open.ts');
    trial.passed(await openChannel({ webhook: heartbeat }, surroundingsOf(context)).probe());
  });
  return [...checks, reach];
}
