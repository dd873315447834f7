// What the libraries would hold on to, or take over.
import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { generateKey } from 'openpgp';
import { expect, test } from 'vitest';
import { paceInflating } from '../../src/wrapping/inflate.ts';
import { signatureOf } from '../../src/wrapping/openpgp-out.ts';
import { wrapped } from '../../src/wrapping/wrap.ts';

test('a detached signature does not keep the file in memory, and fails with its source', async () => {
  setFlagsFromString('--expose-gc');
  const { privateKey } = await generateKey({ userIDs: [{ name: 'ours' }] });
  const sign = (pieces) => signatureOf(pieces, { sign: { key: privateKey }, signature: '{name}.sig' }, String);
  const held = async () => {
    // Buffers are freed only after the collection that finds them.
    for (const _ of [1, 2]) await setImmediate(runInNewContext('gc')());
    return process.memoryUsage().arrayBuffers;
  };
  let growth = Number.NaN;
  async function* pieces() {
    const before = await held();
    for (let count = 0; count < 128; count++) yield new Uint8Array(1 << 18);
    growth = (await held()) - before;
  }
  await sign(pieces());
  expect(growth).toBeLessThan(16 << 20);
  async function* damaged() {
    yield new Uint8Array(9);
    throw new Error('the source is damaged');
  }
  await expect(sign(damaged())).rejects.toThrow('the source is damaged');
});

test('a zip that is left half way closes its source', async () => {
  let isClosed = false;
  async function* open() {
    try {
      for (;;) yield randomBytes(1 << 16);
    } finally {
      isClosed = true;
    }
  }
  let pieces = 0;
  for await (const _ of wrapped(
    { name: 'a', size: 1 << 30, made: new Date(), open },
    { compress: 'zip' },
    String,
  ).open())
    if (++pieces === 3) break;
  await expect.poll(() => isClosed).toBe(true);
});

test('a program that embeds Waybill can still inflate gzip after an OpenPGP file', async () => {
  paceInflating();
  const inflated = new Blob([gzipSync('text')]).stream().pipeThrough(new DecompressionStream('gzip'));
  expect(await new Response(inflated).text()).toBe('text');
});
