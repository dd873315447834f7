// A small daily interface, and servers that listen to channels.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';

/** `H,DAY,NUMBER,TYPE`, then any number of `D,CODE,QTY,CARD`. */
export const layout = `
format: delimited
structure: header detail*
records:
  header: [{ is: H }, { name: day, type: date }, { name: number, type: integer }, { name: type }]
  detail: [{ is: D }, { name: code }, { name: qty, type: integer }, { name: card, type: integer, optional: true, sensitive: true }]
`;

export const DATED = 'business_date: header.day\nsequence: header.number\n';
export const REPLACING = `${DATED}load: [{ from: detail, into: stock, replace: { day: header.day }, newest: header.number }]\n`;

export const daily = (day, number = 1, details = ['A,1,'], type = 'X') =>
  `H,${day},${number},${type}\n${details.map((detail) => `D,${detail}\n`).join('')}`;

/** The open alerts, each as `KIND DATE`. */
export const open = async (w, filters = {}) =>
  (await w.run('alerts', filters)).alerts.map(({ kind, business_date }) => `${kind} ${business_date ?? ''}`.trim());

/** It answers each path with the status in `answers`, by default 200, or for `never` not at all. */
export async function startHttp() {
  const [requests, answers] = [[], {}];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    // A list has the answers to the next few requests.
    const status = (Array.isArray(answers[url]) ? answers[url].shift() : answers[url]) ?? 200;
    if (status === 'never') return;
    if (status === 200) requests.push({ method, url, headers, body: body && JSON.parse(body) });
    response.writeHead(status, { location: '/elsewhere', 'retry-after': '0' }).end(`about ${url}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const bodies = (path) => requests.filter(({ url }) => url === path).map(({ body }) => body);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, answers, bodies };
}

const unfolded = (mail) =>
  Buffer.from(
    mail.replaceAll('=\r\n', '').replace(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    'latin1',
  ).toString();

/** It offers no TLS unless `options` do, and refuses the addresses in `refused`. */
export async function startSmtp(options = {}) {
  const [mails, logins, refused] = [[], [], new Set()];
  const server = new SMTPServer({
    disabledCommands: options.cert ? [] : ['STARTTLS'],
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    ...options,
    onAuth({ username, password }, { secure }, done) {
      logins.push({ password, secure });
      done(username === 'known' ? null : new Error(`${password} is wrong`), { user: username });
    },
    onRcptTo: ({ address }, _, done) => done(refused.has(address) ? new Error('no such user') : null),
    async onData(stream, { envelope }, done) {
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), text: unfolded(await text(stream)) });
      done();
    },
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((done) => server.close(done)));
  return { host: `127.0.0.1:${server.server.address().port}`, mails, logins, refused };
}
