import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Precedence } from './precedence.ts';

async function* batches() {
  yield* [1, 2];
}

test('a load waits for a request between its batches, but not for ever', async () => {
  const precedence = new Precedence();
  const events = [];
  const load = async () => {
    for await (const batch of precedence.behind(batches())) events.push(batch);
  };
  await Promise.all([precedence.first(turn().then(() => events.push('page'))), load()]);
  precedence.first(new Promise(() => {}));
  await load();
  expect(events).toEqual(['page', 1, 2, 1, 2]);
});
