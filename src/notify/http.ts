import { STATUS_CODES } from 'node:http';
import { Failure } from '../finding/failure.ts';
import { faultOf, silence } from '../transport/fault.ts';
import type { Line } from './message.ts';
import { targetOf } from './url.ts';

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

/** Posts JSON, or with none makes a GET. An answer's body is never kept, since servers quote the path in it. */
export async function call(line: Line, address: string, json?: unknown): Promise<void> {
  const { url, user, password } = targetOf(line.secret(address), WEB);
  const headers = headersOf(line, {
    'user-agent': 'Waybill',
    ...(json !== undefined && { 'content-type': 'application/json' }),
    ...(user && { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` }),
  });
  const timer = AbortSignal.timeout(line.timeout);
  // Following a redirect would turn a POST into a GET, and lose the message in silence.
  const request: RequestInit =
    json === undefined ? {} : { method: 'POST', body: JSON.stringify(json), redirect: 'manual' };
  const stop = new AbortController();
  for (const signal of [timer, line.signal])
    signal.addEventListener('abort', () => stop.abort(), { signal: stop.signal });
  try {
    const { ok, status } = await fetch(url, { ...request, headers, signal: stop.signal }).catch((error: Error) => {
      const fault = timer.aborted ? silence(line.timeout) : faultOf(error.cause ?? error);
      throw new Failure('outside', line.censor(fault.message, url.href, password));
    });
    if (!ok) throw new Failure('outside', `the server answered ${status} ${STATUS_CODES[status] ?? ''}`.trim());
  } finally {
    stop.abort();
  }
}
