import { afterEach, expect, test, vi } from 'vitest';
import { printableStream, styled } from './line.ts';
import { ProgressBar } from './progress-bar.ts';
import { print } from './screen.ts';

function stream(isTTY) {
  const written = [];
  const write = (text, done) => {
    written.push(text);
    done?.();
  };
  return { isTTY, columns: 60, write, written };
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test.each([
  [true, '', '\x1b[31mno\x1b[0m\n'],
  [true, '1', 'no\n'],
  [false, '', 'no\n'],
])('on a terminal: %s, with NO_COLOR=%j, red is %j', async (isTTY, noColour, expected) => {
  vi.stubEnv('TERM', 'xterm').stubEnv('NO_COLOR', noColour);
  const output = stream(isTTY);
  await print(output, () => [styled('no', 'red')]);
  expect(output.written).toEqual([expected]);
});

test('a bar shows only on a terminal, only once work has lasted, and leaves nothing behind', () => {
  vi.stubEnv('TERM', 'xterm').stubEnv('NO_COLOR', '1');
  vi.useFakeTimers({ toFake: ['performance'] });
  const [terminal, pipe] = [stream(true), stream(false)];
  for (const output of [terminal, pipe]) {
    const bar = new ProgressBar(output);
    bar.show({ label: 'Loading', done: 1, total: 2e9 });
    vi.advanceTimersByTime(1000);
    bar.show({ label: 'Loading', done: 1e9, total: 2e9 });
    bar.clear();
  }
  expect(terminal.written).toEqual([
    `\r\x1b[KLoading ${'━'.repeat(13)}${'─'.repeat(13)}  50%  1.0 GB of 2.0 GB`,
    '\r\x1b[K',
  ]);
  expect(pipe.written).toEqual([]);
});

test('a file shown on a terminal is the same wherever its pieces end', () => {
  const show = printableStream();
  const text = [...Buffer.from('é€\r\n\x1b[2J\rx\n')].map((byte) => show(Uint8Array.of(byte))).join('');
  expect(text).toBe('é€\r\n␛[2J␍x\n');
});
