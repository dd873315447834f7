import { Failure } from '../../finding/failure.ts';
import type { Channel, Message } from '../../notify/message.ts';
import type { Surroundings } from '../../notify/open.ts';
import type { Context } from '../context.ts';

export const surroundingsOf = ({ workspace, caller, signal }: Context): Surroundings => ({
  directory: workspace.directory,
  environment: caller.environment,
  signal,
  secret: (text) => workspace.secret(text),
});

async function open(context: Context, name: string): Promise<Channel> {
  const { workspace } = context;
  const { channels } = workspace.settings();
  if (!Object.hasOwn(channels, name)) {
    const where = workspace.env === undefined ? 'waybill.yaml' : `the environment ${workspace.env}`;
    throw new Failure('usage', `${where} has no channel named \`${name}\``);
  }
  const { openChannel } = await import('../../notify/open.ts');
  return openChannel(channels[name]!, surroundingsOf(context));
}

/** It is opened when it is used. */
export const channelOf = (context: Context, name: string): Channel => ({
  send: async (message: Message, reached) => (await open(context, name)).send(message, reached),
  probe: async () => (await open(context, name)).probe(),
});
