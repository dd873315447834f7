// A workspace that is kept open: its store, its connections and its last good contracts.

import type { Engine } from '../engine/engine.ts';
import { retireAlerts } from '../engine/pass/retire.ts';
import { Failure } from '../finding/failure.ts';
import { type Caller, Context } from '../operations/context.ts';
import { type Fault, faultOf, reportContracts } from '../operations/exchange/pass.ts';
import { withEngine } from '../operations/premises/engine.ts';
import { Premises } from '../operations/premises/premises.ts';
import { openLedger } from '../operations/premises/store.ts';
import type { Visitor } from '../server/host.ts';
import { type Host, hostStore } from '../store/remote/host.ts';
import type { Store } from '../store/store.ts';
import { packageVersion } from '../workspace/package.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type Edition, isMistake, readEdition, stampOf } from './edition.ts';
import { type Log, logFault } from './log.ts';

/** In alerts, the name under which waybill.yaml and schema/ stand. */
const WORKSPACE = '';

export class Service {
  readonly log: Log;
  readonly #caller: Caller;
  readonly #premises = new Premises();
  /** How far --now put the clock from the real time. A service's clock runs on from there. */
  readonly #skew: number;
  #edition: Edition;
  #stamps: { readonly taken?: string; readonly seen?: string } = {};
  #host?: Host;
  #isHosting = true;

  /** It serves the context's workspace, with the context's clock. */
  constructor({ caller, workspace, now }: Context, log: Log) {
    this.log = log;
    this.#caller = caller;
    this.#skew = caller.now === undefined ? 0 : now().getTime() - Date.now();
    this.#edition = { workspace, interfaces: new Map(), mistakes: [] };
  }

  get edition(): Edition {
    return this.#edition;
  }

  /** The caller closes it. */
  open(visitor: Visitor, workspace = this.#edition.workspace): Context {
    const now = this.#skew === 0 ? undefined : new Date(Date.now() + this.#skew).toISOString();
    const { env, environment } = this.#caller;
    const caller = { ...visitor, directory: workspace.directory, env, environment, now };
    return new Context(caller, { premises: this.#premises, workspace });
  }

  /** Runs some of the service's own work. */
  async within<T>(work: (context: Context) => Promise<T>, signal?: AbortSignal, workspace?: Workspace): Promise<T> {
    const visitor: Visitor = {
      actor: 'serve',
      role: 'admin',
      signal,
      progress() {},
      notice: (message) => this.log.info(message),
      output: async () => {},
      outputIsShown: false,
    };
    const context = this.open(visitor, workspace);
    return work(context).finally(() => context.close());
  }

  store(): Promise<Store> {
    return this.within(openLedger);
  }

  async start(): Promise<void> {
    const { workspace } = this.#edition;
    const store = await this.store();
    if (store.borrowed) throw new Failure('usage', `Another service holds the store ${store.place}, which admits one`);
    const address = workspace.storeAddress();
    if (address.kind === 'duckdb') this.#host = await hostStore(address.path, () => this.store(), packageVersion());
    const taken = stampOf(workspace.directory);
    await this.#adopt(await this.within(readEdition));
    this.#stamps = { taken };
  }

  /** Takes up changed contracts, once they have stayed the same from one call to the next: a checkout takes time. */
  async refresh(): Promise<void> {
    const { directory, env } = this.#edition.workspace;
    const [{ taken, seen }, stamp] = [this.#stamps, stampOf(directory)];
    this.#stamps = { taken, seen: stamp };
    if (stamp === taken || stamp !== seen) return;
    try {
      const workspace = new Workspace(directory, this.#caller.environment, env);
      if (workspace.settings().store !== this.#edition.workspace.settings().store)
        throw new Failure('usage', 'waybill.yaml names another store, which takes a restart');
      await this.#adopt(await this.within((context) => readEdition(context, this.#edition), undefined, workspace));
      this.log.info('Took up the changed contracts');
    } catch (error) {
      if (!isMistake(error)) throw error;
      await this.#report([WORKSPACE], [faultOf({ task: 'read', interface: WORKSPACE }, error)]);
    }
    this.#stamps = { taken: stamp };
  }

  /** After some errors, such as a full disk at a checkpoint, DuckDB answers nothing more until it is opened again. */
  async mend(): Promise<void> {
    if (!this.#host) return;
    try {
      await (await this.store()).transaction((transaction) => transaction.query('select 1'));
    } catch {
      this.log.warn('Opening the store again');
      this.#isHosting = false;
      await this.#host.close(0);
      await this.#premises.close();
    }
    // The disk may still be too full for this, and then the next call tries again.
    if (this.#isHosting) return;
    this.#host = await hostStore((await this.store()).place, () => this.store(), packageVersion());
    this.#isHosting = true;
  }

  /** Commands that are using the store through it have `grace` milliseconds to finish. */
  async close(grace: number): Promise<void> {
    await this.#host?.close(grace);
    await this.#premises.close();
  }

  async #adopt(edition: Edition): Promise<void> {
    const names = [this.#edition, edition].flatMap(({ interfaces, mistakes }) => [
      ...interfaces.keys(),
      ...mistakes.map((fault) => fault.interface!),
    ]);
    this.#edition = edition;
    await this.#report([...new Set([WORKSPACE, ...names])], edition.mistakes);
    await this.#engage((engine) => retireAlerts(engine, edition.workspace.contracts.interfaceNames()));
  }

  #report(names: readonly string[], mistakes: readonly Fault[]): Promise<void> {
    for (const fault of mistakes) logFault(this.log, fault);
    return this.#engage((engine) => reportContracts(engine, names, mistakes));
  }

  #engage(job: (engine: Engine) => Promise<void>): Promise<void> {
    return this.within(async (context) =>
      withEngine(context, await openLedger(context), { kind: 'serve', dryRun: false }, job),
    );
  }
}
