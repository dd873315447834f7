import type { ChannelSettings } from '../contract/channel.ts';
import { millisecondsOf } from '../contract/duration.ts';
import { LONGEST_WAIT } from '../transport/fault.ts';
import { commandChannel } from './command.ts';
import { emailChannel } from './email.ts';
import type { Channel, Line } from './message.ts';
import { webhookChannel } from './webhook.ts';

export type Surroundings = Pick<Line, 'directory' | 'environment' | 'signal' | 'secret'>;

export function lineOf(settings: ChannelSettings, surroundings: Surroundings): Line {
  const secrets = new Set<string>();
  return {
    ...surroundings,
    settings,
    timeout: Math.min(millisecondsOf(settings.timeout ?? (settings.command ? '1 minute' : '10 seconds')), LONGEST_WAIT),
    secret(text) {
      for (const [reference] of text.matchAll(/\$\{[^}]*\}/g)) secrets.add(surroundings.secret(reference));
      return surroundings.secret(text);
    },
    censor: (text, ...more) =>
      [...secrets, ...more]
        .filter(Boolean)
        .sort((a, b) => b.length - a.length)
        .reduce((rest, secret) => rest.replaceAll(secret, '***'), text),
  };
}

/** Nothing is read or reached until it is used. */
export function openChannel(settings: ChannelSettings, surroundings: Surroundings): Channel {
  const line = lineOf(settings, surroundings);
  if (settings.email) return emailChannel(line);
  return settings.command ? commandChannel(line) : webhookChannel(line);
}
