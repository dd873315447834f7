import { expect, test } from 'vitest';
import { plan } from './plan.ts';

const contract = (name, accepted, steps) => ({ name, receive: { accepted }, kinds: [{ steps }], followUps: [] });
const jobs = (paused) =>
  plan([contract('a-loader', 'leave', [{}]), contract('z-gate', { rename: '{stem}.ok' }, [])], new Set(paused))
    .filter(({ task }) => task === 'collect' || task === 'watch')
    .map((job) => `${job.task} ${job.interface}`);

test('a gate collects before the interface that it feeds, and deadlines are judged last', () => {
  expect(jobs([])).toEqual(['collect z-gate', 'collect a-loader', 'watch a-loader', 'watch z-gate']);
});

test('an extract is sent before files are collected, and an outbox after', () => {
  const sender = (name, daily) => ({ name, send: { daily }, kinds: [], followUps: [] });
  const planned = plan([sender('outbox'), contract('loader', 'leave', [{}]), sender('extract', {})], new Set());
  expect(planned.slice(0, 5).map((job) => `${job.task} ${job.interface}`)).toEqual([
    'send extract',
    'deliver extract',
    'collect loader',
    'send outbox',
    'deliver outbox',
  ]);
});

test('a paused interface is only watched', () => {
  expect(jobs(['z-gate'])).toEqual(['collect a-loader', 'watch a-loader', 'watch z-gate']);
});
