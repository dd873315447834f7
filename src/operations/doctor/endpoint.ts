// Tries an endpoint for all that the interfaces ask of it, and for nothing more: a partner's folder may be read-only.

import { randomUUID } from 'node:crypto';
import type { Interface } from '../../contract/interface/model.ts';
import { outcomes } from '../../contract/interface/receive.ts';
import { Failure } from '../../finding/failure.ts';
import { counted } from '../../finding/quantity.ts';
import { privateName } from '../../transport/names.ts';
import type { Endpoint, Transport } from '../../transport/transport.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { openEndpoint } from '../premises/endpoints.ts';
import { type Check, checked, type Trial } from './check.ts';

export const PROBE = Buffer.from('This file is a test by `waybill doctor`. It holds no data, and may be deleted.\n');
export const probeName = (): string => privateName(randomUUID());

async function* probe(): AsyncGenerator<Uint8Array> {
  yield PROBE;
}

export const endpointsOf = ({ send, acknowledge, receive, answers }: Interface): string[] =>
  [send?.to, acknowledge?.to, receive?.from, answers?.from].filter((name) => name !== undefined);

/** The folders that sources are moved to, with `.` for a rename in place and null for a deletion. */
function disposalsAt(name: string, contracts: readonly Interface[]): Set<string | null> {
  const ways = contracts.flatMap(({ receive }) => (receive?.from === name ? outcomes.map((one) => receive[one]) : []));
  return new Set(ways.filter((way) => way !== 'leave').map((way) => (way === 'delete' ? null : (way.move ?? '.'))));
}

async function removeProbe(transport: Transport, name: string, trial: Trial): Promise<void> {
  await transport.remove(name).catch((error: Error) => {
    throw new Failure('outside', `${error.message}\nThat file is only this test's probe. Have it removed by hand.`);
  });
  trial.passed('remove');
}

async function tryDelivering({ transport, settings }: Endpoint, trial: Trial): Promise<void> {
  const name = probeName();
  if (settings.publish === 'rename') {
    const draft = await transport.upload(name, probeName(), probe);
    trial.passed('write');
    await transport.publish(draft).catch(async (error: unknown) => {
      await trial.part(() => transport.discard(draft));
      throw error;
    });
    trial.passed('rename');
  } else {
    await transport.write(name, probe);
    trial.passed('write');
  }
  await removeProbe(transport, name, trial);
}

async function tryDisposing(
  { transport }: Endpoint,
  folder: string | null,
  open: (folder: string) => Promise<Endpoint>,
  trial: Trial,
): Promise<void> {
  const [name, moved] = [probeName(), probeName()];
  await transport.write(name, probe).catch((error: Error) => {
    const note = 'With no probe, it is not known whether collected files can be moved or deleted here.';
    throw new Failure('outside', `${error.message}\n${note}`);
  });
  trial.passed('write');
  if (folder === null) return removeProbe(transport, name, trial);
  await transport.move(name, { folder, name: moved }).catch(async (error: Error) => {
    await trial.part(() => removeProbe(transport, name, trial));
    throw new Failure('outside', `${error.message}\nIf this is not allowed, \`leave\` collected files where they are.`);
  });
  trial.passed(folder === '.' ? 'rename' : `move to ${folder}`);
  // Some servers allow a user one connection.
  await transport.close();
  const { transport: there } = await open(folder);
  await removeProbe(there, moved, trial).finally(() => there.close());
}

export function checkEndpoint(workspace: Workspace, name: string, contracts: readonly Interface[]): Promise<Check> {
  return checked('endpoint', name, async (trial) => {
    const endpoint = await openEndpoint(workspace, name);
    const { transport } = endpoint;
    trial.at(transport.place);
    try {
      const { length } = await transport.list();
      trial.passed('connect');
      trial.passed(`list (${counted(length, 'file')})`);
      if (contracts.some(({ send, acknowledge }) => send?.to === name || acknowledge?.to === name))
        await trial.part(() => tryDelivering(endpoint, trial));
      for (const folder of disposalsAt(name, contracts))
        await trial.part(() => tryDisposing(endpoint, folder, (under) => openEndpoint(workspace, name, under), trial));
    } finally {
      await transport.close();
    }
  });
}
