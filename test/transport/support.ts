import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { onTestFinished } from 'vitest';
import { endpointSchema } from '../../src/contract/endpoint.ts';
import { Failure } from '../../src/finding/failure.ts';
import { openTransport } from '../../src/transport/open.ts';
import type { Bytes, Transport } from '../../src/transport/transport.ts';

/** It is closed when the test ends. */
export async function transportTo(settings: object, directory = tmpdir()): Promise<Transport> {
  const parsed = endpointSchema.parse({ backoff: '1 millisecond', ...settings });
  const transport = await openTransport(parsed, { directory, secret: (text) => text });
  onTestFinished(() => transport.close());
  return transport;
}

export async function closing<T extends { close(): unknown }>(starting: Promise<T>): Promise<T> {
  const started = await starting;
  onTestFinished(async () => void (await started.close()));
  return started;
}

export const bytesOf = (content: string | Buffer): Bytes =>
  async function* () {
    yield Buffer.from(content);
  };

/** The same for the same size, with no pattern that could hide a block out of place. */
export const noise = (size: number): Buffer => createHash('shake128', { outputLength: size }).update('seed').digest();

export async function whole(chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const all: Uint8Array[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}

export const textOf = async (transport: Transport, name: string): Promise<string> =>
  (await whole(transport.read(name))).toString();

export const namesIn = async (transport: Transport): Promise<string[]> =>
  (await transport.list()).map(({ name }) => name).sort();

export const draftOf = (transport: Transport, name: string, content: string | Buffer) =>
  transport.upload(name, `${name}.tmp`, bytesOf(content));

/** Its kind and message, as `outside: Cannot…`. */
export async function failureOf(work: Promise<unknown>): Promise<string> {
  try {
    await work;
  } catch (error) {
    if (error instanceof Failure) return `${error.kind}: ${error.message}`;
    throw error;
  }
  throw new Error('It did not fail.');
}
