import { STATUS_CODES } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../finding/failure.ts';
import { faultOf, silence } from '../transport/fault.ts';
import type { Line } from './message.ts';
import { type Target, targetOf } from './url.ts';

export const WEB = ['https:', 'http:'];

function headersOf(line: Line, usual: Record<string, string>): Headers {
  const headers = new Headers(usual);
  for (const [name, setting] of Object.entries(line.settings.headers ?? {})) {
    const value = line.secret(setting);
    // The library's own refusal would quote the value.
    if (/[^\t -~]/.test(value)) throw new Failure('usage', `the header ${name} holds a character that HTTP forbids`);
    headers.set(name, value);
  }
  return headers;
}

/** An answer's body is never kept, since servers quote the path in it. */
async function ask(line: Line, { url, password }: Target, request: RequestInit): Promise<Response> {
  const timer = AbortSignal.timeout(line.timeout);
  const stop = new AbortController();
  for (const signal of [timer, line.signal])
    signal.addEventListener('abort', () => stop.abort(), { signal: stop.signal });
  try {
    return await fetch(url, { ...request, signal: stop.signal });
  } catch (error) {
    const fault = timer.aborted ? silence(line.timeout) : faultOf((error as Error).cause ?? error);
    throw new Failure('outside', line.censor(fault.message, url.href, password));
  } finally {
    stop.abort();
  }
}

/** Posts JSON, or with none makes a GET. */
export async function call(line: Line, address: string, json?: unknown): Promise<void> {
  const target = targetOf(line.secret(address), WEB);
  const { user, password } = target;
  const headers = headersOf(line, {
    'user-agent': 'Waybill',
    ...(json !== undefined && { 'content-type': 'application/json' }),
    ...(user && { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` }),
  });
  // Following a redirect would turn a POST into a GET, and lose the message in silence.
  const request: RequestInit =
    json === undefined ? { headers } : { headers, method: 'POST', body: JSON.stringify(json), redirect: 'manual' };
  let answer = await ask(line, target, request);
  // Slack takes one message a second, and says how long a burst must wait.
  const wait = 1000 * Number.parseInt(answer.headers.get('retry-after') ?? '', 10);
  const waited = (): Promise<boolean> => sleep(wait, true, { signal: line.signal }).catch(() => false);
  if (answer.status === 429 && wait <= line.timeout && (await waited())) answer = await ask(line, target, request);
  const { ok, status } = answer;
  if (!ok) throw new Failure('outside', `the server answered ${status} ${STATUS_CODES[status] ?? ''}`.trim());
}
