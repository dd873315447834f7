// The keys of waybill.yaml that say who is told what.
import * as z from 'zod';
import { either } from '../finding/nearest.ts';
import { duration } from './duration.ts';
import { oneOrMore, text } from './scalars.ts';

export const alertKinds = [
  'missing',
  'at-risk',
  'rejected',
  'held',
  'withheld',
  'changed',
  'blocked',
  'unknown',
  'refused',
  'unacknowledged',
  'bad-answer',
  'stray',
  'stuck',
  'unreachable',
  'failed',
] as const;

const name = z.string().min(1);

/** The key that gives a channel its kind, with the keys that go with it. */
const companions = {
  email: ['smtp', 'from', 'tls', 'ca'],
  webhook: ['headers'],
  slack: [],
  teams: [],
  command: ['env'],
} as const;

const kinds = Object.keys(companions) as (keyof typeof companions)[];

const channelSchema = z
  .strictObject({
    email: oneOrMore(name).optional().describe('The addresses to mail.'),
    smtp: name.optional().describe('The mail server: smtp://user:${PASSWORD}@host:587, or smtps:// for implicit TLS.'),
    from: name.optional().describe("The sender's address."),
    tls: z
      .enum(['required', 'none'])
      .optional()
      .describe('By default STARTTLS is required where there is a password, and otherwise used if it is offered.'),
    ca: name.optional().describe("The PEM file of the authority that signed the mail server's certificate."),
    webhook: name.optional().describe('A URL that is posted JSON.'),
    headers: z
      .record(z.string().regex(/^[\w-]+$/, "expected a header's name"), text)
      .optional()
      .describe('Further HTTP headers.'),
    slack: name.optional().describe("A Slack incoming webhook's URL."),
    teams: name.optional().describe("A Teams workflow webhook's URL."),
    command: z
      .array(text, 'expected a list of the program and its arguments, since no shell reads it')
      .min(1)
      .optional()
      .describe('A program and its arguments, run in the workspace with no shell.'),
    env: z.record(z.string(), text).optional().describe("Further variables for the command's environment."),
    timeout: duration
      .optional()
      .describe('How long one try may take: by default 10 seconds, or 1 minute for a command.'),
  })
  .superRefine((channel, context) => {
    const complain = (key: string | undefined, message: string): void =>
      context.addIssue({ code: 'custom', path: key ? [key] : [], message });
    const [kind, second] = kinds.filter((key) => channel[key] !== undefined);
    if (!kind || second) return complain(second, `a channel has one of ${either(kinds)}`);
    for (const other of kinds.filter((key) => key !== kind)) {
      for (const key of companions[other]) if (key in channel) complain(key, `\`${key}\` goes with \`${other}\``);
    }
    for (const key of ['smtp', 'from']) if (kind === 'email' && !(key in channel)) complain(key, 'it is needed');
  });

const routeSchema = z.strictObject({
  to: oneOrMore(name).describe('The channels to tell.'),
  interfaces: oneOrMore(name).optional().describe("Only these interfaces' alerts. By default, all."),
  kinds: oneOrMore(z.enum(alertKinds)).optional().describe('Only alerts of these kinds. By default, all.'),
  closing: z.boolean().default(true).describe('Whether they are also told when the alert closes.'),
  report: z.boolean().default(false).describe("Sends only rejected files' findings, in words for their sender."),
});

export const channelKeys = {
  channels: z.record(z.string(), channelSchema).default({}).describe('Who can be told of alerts and follow-ups.'),
  alerts: z
    .array(
      routeSchema.refine(({ report, interfaces }) => !report || interfaces, {
        path: ['report'],
        error: "a report goes to a partner, so name that partner's `interfaces`",
      }),
    )
    .default([])
    .describe('Routes. An alert goes to the channels of every route that it fits.'),
  heartbeat: name.optional().describe('A URL that is called after each pass, so that silence is noticed.'),
};

export type ChannelSettings = z.output<typeof channelSchema>;
export type Route = z.output<typeof routeSchema>;
