// A workspace's contracts, with everything that reaches outside put in one temporary folder.
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { type EndpointSettings, endpointSchema } from '../../contract/endpoint.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { outcomes } from '../../contract/interface/receive.ts';
import type { WorkspaceSettings } from '../../contract/workspace.ts';
import { Failure } from '../../finding/failure.ts';
import type { StoreAddress } from '../../workspace/store-address.ts';
import { Workspace } from '../../workspace/workspace.ts';
import type { Context } from '../context.ts';

/**
 * Mirrors the endpoint's path, so that two which name one place share a folder, and one inside another stays so.
 * No variable is read: one with a default stands for that, and any other for itself.
 */
function folderFor({ url, user, server }: EndpointSettings, directory: string, root: string): string {
  const plain = url.replace(/\$\{\w+:-([^}]+)\}/g, '$1').replace(/\$\{[^}]*\}/g, encodeURIComponent);
  const [, scheme = 'file', login = '', host = '', path = ''] =
    /^(?:(\w+):\/\/(?:([^:/@]*)[^/]*@)?([^/]*))?(.*)$/s.exec(plain)!;
  const site = createHash('sha256')
    .update(JSON.stringify([scheme, user ?? login, host, server]))
    .digest('hex');
  return join(root, 'endpoints', site.slice(0, 8), resolve(scheme === 'file' ? directory : '/', path).replace(':', ''));
}

/** Nothing settles, and only those follow-ups stay that are SQL on the case's own store. */
function confined(contract: Interface): Interface {
  return {
    ...contract,
    receive: contract.receive && { ...contract.receive, settleMilliseconds: 0 },
    answers: contract.answers && { ...contract.answers, settleMilliseconds: 0 },
    followUps: contract.followUps.filter(({ to }) => to === undefined),
    bind: (catalogue) => confined(contract.bind(catalogue)),
  };
}

export class Sandbox extends Workspace {
  readonly #root: string;
  readonly #store: StoreAddress;
  readonly #settings: WorkspaceSettings;

  constructor(context: Context, root: string, store: StoreAddress) {
    const { workspace, caller } = context;
    super(workspace.directory, caller.environment);
    const real = workspace.settings();
    const endpoints = Object.entries(real.endpoints).map(([name, settings]) => {
      const { publish, marker, temporary, keeps_temporary_files, max_files } = settings;
      const url = folderFor(settings, workspace.directory, root);
      mkdirSync(url, { recursive: true });
      return [
        name,
        endpointSchema.parse({ url, publish, marker, temporary, keeps_temporary_files, max_files, retries: 0 }),
      ];
    });
    const nowhere = { store: undefined, archive: undefined, channels: {}, alerts: [], heartbeat: undefined };
    this.#settings = { ...real, ...nowhere, endpoints: Object.fromEntries(endpoints) };
    this.#root = root;
    this.#store = store;
    for (const contract of workspace.contracts.soundInterfaces())
      this.#refuseEscapes(this.contracts.keep(confined(contract)));
  }

  override settings(): WorkspaceSettings {
    return this.#settings;
  }

  override storeAddress(): StoreAddress {
    return this.#store;
  }

  override statePath(...parts: string[]): string {
    return join(this.#root, 'state', ...parts);
  }

  folderOf(endpoint: string): string {
    return this.#settings.endpoints[endpoint]!.url;
  }

  #refuseEscapes({ name, receive }: Interface): void {
    if (!receive || !Object.hasOwn(this.#settings.endpoints, receive.from)) return;
    for (const way of outcomes.map((outcome) => receive[outcome])) {
      if (typeof way === 'string' || way.move === undefined) continue;
      if (!resolve(this.folderOf(receive.from), way.move).startsWith(this.#root + sep))
        throw new Failure('usage', `${name} moves files to ${way.move}, which would lie outside a case's own folders`);
    }
  }
}
