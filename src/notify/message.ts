// The seam between what is said and the channels that say it.
import type { ChannelSettings } from '../contract/channel.ts';

/** One thing to say, in every form that a channel might need. */
export interface Message {
  readonly subject: string;
  readonly text: string;
  readonly html?: string;
  /** What a webhook is posted and a command reads. Its plain values also become the command's variables. */
  readonly data: Readonly<Record<string, unknown>>;
  /** Whether a command is handed sensitive values, so that what it prints must not be kept. */
  readonly sensitive?: boolean;
}

/** Its errors are `Failure`s, and hold no secret. */
export interface Channel {
  /** `reached` are the recipients that an earlier try got to. */
  send(message: Message, reached?: readonly string[]): Promise<void>;
  /** Tries as much as it can while telling nobody, and says what it did. */
  probe(): Promise<string>;
}

/** A channel's settings and surroundings. */
export interface Line {
  readonly settings: ChannelSettings;
  readonly directory: string;
  readonly environment: Readonly<Record<string, string | undefined>>;
  readonly signal: AbortSignal;
  /** In milliseconds. */
  readonly timeout: number;
  /** Fills in `${…}`. */
  secret(text: string): string;
  /** Takes out of another program's words whatever `secret` has filled in. */
  censor(text: string, ...more: string[]): string;
}
