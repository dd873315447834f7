import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { Failure } from '../finding/failure.ts';
import { faultOf, within } from '../transport/fault.ts';
import { call, WEB } from './http.ts';
import { escapeMarkup } from './markup.ts';
import type { Channel, Line, Message } from './message.ts';
import { targetOf } from './url.ts';

/** Teams refuses a long card, and Slack splits a long message. */
const LONGEST_CHAT = 3000;
/** Each takes some 90 bytes of a card besides its words, and a card may have 28 KB. */
const MOST_PARAGRAPHS = 100;

const shortened = (text: string): string =>
  text.length > LONGEST_CHAT ? `${text.slice(0, LONGEST_CHAT).toWellFormed()}…` : text;

/** Slack reads `<!channel>` and links between angle brackets even where `mrkdwn` is off. */
const slackBody = ({ subject, text }: Message) => ({
  text: escapeMarkup(shortened(`${subject}\n${text}`)),
  mrkdwn: false,
  unfurl_links: false,
  unfurl_media: false,
});

/** A TextRun, unlike a TextBlock, is not read as Markdown. */
function teamsBody({ subject, text }: Message) {
  const block = (words: string, weight: string) => ({
    type: 'RichTextBlock',
    inlines: [{ type: 'TextRun', text: words, weight }],
  });
  const lines = shortened(text).split('\n').filter(Boolean);
  const paragraphs = lines.length > MOST_PARAGRAPHS ? [...lines.slice(0, MOST_PARAGRAPHS), '…'] : lines;
  const body = [block(subject, 'Bolder'), ...paragraphs.map((paragraph) => block(paragraph, 'Default'))];
  const content = { type: 'AdaptiveCard', version: '1.2', body };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}

/** Any request might be taken for a message, so this goes no further than the connection. */
async function reach(line: Line, address: string): Promise<string> {
  const { url } = targetOf(line.secret(address), WEB);
  const secure = url.protocol === 'https:';
  const place = { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || (secure ? 443 : 80)) };
  const servername = isIP(place.host) ? undefined : place.host;
  const socket = secure ? connectSecurely({ ...place, servername }) : connect(place);
  try {
    await within(line.timeout, once(socket, secure ? 'secureConnect' : 'connect'));
    return 'connect';
  } catch (error) {
    throw new Failure('outside', line.censor(faultOf(error).message));
  } finally {
    socket.destroy();
  }
}

export function webhookChannel(line: Line): Channel {
  const { webhook, slack, teams } = line.settings;
  const address = (webhook ?? slack ?? teams)!;
  const bodyOf = slack ? slackBody : teams ? teamsBody : ({ data }: Message) => data;
  return { send: (message) => call(line, address, bodyOf(message)), probe: () => reach(line, address) };
}
