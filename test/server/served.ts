// A workspace with its server listening on a free port of this machine.
import { onTestFinished } from 'vitest';
import { addToken } from '../../src/operations/access/accounts.ts';
import { Context } from '../../src/operations/context.ts';
import { perform } from '../../src/operations/operation.ts';
import { listen } from '../../src/server/listen.ts';
import { workspaceWith } from '../support/workspace.ts';

export const CARDS = ['4929000011112222', '4929000033334444', '4929000055556666'];

/** Orders with a card's number, of which each fails alone. */
export const cardFiles = {
  'layouts/cards.yaml': `format: fixed
name: cards{day:yyyyMMdd}*.txt
structure: payment* total
records:
  payment:
    - { is: P }
    - { name: ref, width: 4 }
    - { name: payee, width: 10 }
    - { name: card, width: 16, pattern: '\\d{16}', sensitive: true }
    - { name: amount, picture: 9(4).99 }
  total: [{ is: T }, { name: count, picture: 9(3), equals: count(payment) }]`,
  'interfaces/cards.yaml': `layout: cards
business_date: file.day
reject: payment
load: [{ from: payment, into: card_payment, key: [ref] }]`,
};

export const cardText = (...rows) =>
  `${rows.map(([ref, payee, card, amount]) => `P${ref}${payee.padEnd(10)}${card}${amount.padStart(7, '0')}\n`).join('')}T${String(rows.length).padStart(3, '0')}\n`;

/** `run` would take `role` for the caller's. */
export const add = (space, operation, input) => space.inContext({}, (context) => perform(operation, input, context));

export async function serve(space, options = {}) {
  const { directory, environment } = space;
  const lent = await space.inContext({}, async ({ premises, workspace }) => ({ premises, workspace }));
  const host = { open: (visitor) => new Context({ ...visitor, directory, environment }, lent) };
  const logged = [];
  const log = (facts, message) => logged.push({ ...facts, message });
  const server = await listen(host, { port: 0, logger: { info: log, warn: log, error: log }, ...options });
  onTestFinished(server.close);
  const token = new URL(server.link).searchParams.get('token');

  /** `line` is a method and a path. An object is sent as JSON, and anything else as it is. */
  async function ask(line, { as = token, body, headers } = {}) {
    const [method, path] = line.split(/ (.*)/);
    const isJson = body?.constructor === Object;
    const response = await fetch(new URL(path.slice(1), server.url), {
      method,
      redirect: 'manual',
      duplex: 'half',
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        ...(as && { Authorization: `Bearer ${as}` }),
        ...(isJson && { 'Content-Type': 'application/json' }),
        ...headers,
      },
    });
    const text = await response.text();
    const json = response.headers.get('Content-Type')?.startsWith('application/json') && text && JSON.parse(text);
    return { status: response.status, headers: response.headers, text, json };
  }

  const tokenFor = async (role) => (await add(space, addToken, { name: `${role}-script`, role })).token;
  return { ...space, ...server, host, token, logged, ask, tokenFor };
}

export const served = async (kind, files, example) => serve(await workspaceWith(kind, files, example));
