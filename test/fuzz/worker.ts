// Runs one case at a time, on a thread that the watchdog can stop.
import { parentPort, workerData } from 'node:worker_threads';
import { diceFrom } from '../support/dice.ts';
import { archive } from './targets/archive.ts';
import { contracts, copybooks, expressions, layouts } from './targets/contracts.ts';
import { ebcdic, fixed } from './targets/fixed.ts';
import { names } from './targets/names.ts';
import { samples } from './targets/samples.ts';
import { delimited, xlsx } from './targets/tables.ts';
import { xml } from './targets/xml.ts';

const targets = {
  samples,
  fixed,
  ebcdic,
  delimited,
  xml,
  xlsx,
  expressions,
  layouts,
  contracts,
  copybooks,
  archive,
  names,
};

parentPort.on('message', async ({ target, seed, bytes }) => {
  const made = await targets[target](diceFrom(seed), workerData.scratch);
  const input = bytes ? Buffer.from(bytes) : made.bytes;
  // Sent first, since a case that hangs sends nothing more.
  parentPort.postMessage({ about: made.about, bytes: Uint8Array.from(input) });
  const outcome = await made.check(input).then(
    (taken) => ({ taken }),
    (error) => ({ failure: error?.stack ?? String(error) }),
  );
  parentPort.postMessage({ ...outcome, over: true });
});
