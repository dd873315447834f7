// Writes one message type's files from its staged rows, and enters them in the ledger.
import { Fault } from '../../codec/types/field-type.ts';
import { writeBatches } from '../../codec/write/writer.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { MessageType } from '../../contract/send/model.ts';
import { usesFact } from '../../contract/send/walk.ts';
import type { Account } from '../../extract/accounts.ts';
import { Content } from '../../extract/content.ts';
import type { Staged } from '../../extract/stage.ts';
import type { Finding } from '../../finding/finding.ts';
import { readBackAside } from '../../reading/proof.ts';
import { counterOf, setCounter } from '../../store/ledger/sends.ts';
import { type Outgoing, queueFiles, type Reserve } from '../deliver/queue.ts';
import { beginAct, type Engine } from '../engine.ts';
import { contractHash } from '../tables/bind.ts';
import { Contents, Draft } from './bytes.ts';
import { type Counters, nameFinding, nextName, stampStep } from './naming.ts';
import { contentsOf, placing, type Written } from './written.ts';

const STAMP = 'stamp';

export class Maker {
  private readonly engine: Engine;
  private readonly contract: Interface;
  private readonly message: MessageType;
  private readonly staged: Staged;
  private readonly date: string | null;
  private readonly content: Content;
  private readonly contents: Contents;
  private readonly written: Written[] = [];
  private readonly step: number;
  private last!: Counters;
  private number = 0;

  private constructor(engine: Engine, contract: Interface, message: MessageType, staged: Staged, date: string | null) {
    this.engine = engine;
    this.contract = contract;
    this.message = message;
    this.staged = staged;
    this.date = date;
    // Dry runs take no lock, so several may run at once.
    this.content = new Content(message, staged, engine.dryRun ? undefined : contract.name);
    this.contents = new Contents(engine);
    this.step = stampStep(message);
  }

  static async open(engine: Engine, contract: Interface, message: MessageType, staged: Staged, date: string | null) {
    const maker = new Maker(engine, contract, message, staged, date);
    const counter = (name: string) => counterOf(staged.due.transaction, contract.name, name);
    const { date: firstDate, sequence: first = 1 } = contract.first ?? {};
    const begins = contract.send!.sequence === 'running' || firstDate === date;
    const sequence = (await counter(maker.counter)) ?? (begins ? first - 1 : 0);
    maker.last = { sequence, stamp: (await counter(STAMP)) ?? 0 };
    return maker;
  }

  /** Types that share a layout share its names, and so its numbers. Those run on through later versions. */
  private get counter(): string {
    const { layout } = this.contract.send!.messages.find(({ name }) => name === this.message.name)!;
    return `sequence ${layout.name}${this.contract.send!.sequence === 'daily' ? ` ${this.date}` : ''}`;
  }

  get count(): number {
    return this.written.length;
  }

  /** The numbers of the files to write. Each is in hand until the next is asked for. */
  async *files(): AsyncGenerator<number> {
    for (let number = await this.content.next(); number !== undefined; number = await this.content.next()) {
      this.number = number;
      yield number;
    }
  }

  /**
   * Writes the file in hand, less the due rows that are `skipped`, and reads it back. If that gives errors, the file is
   * not kept and its number stays free. An error's line is the number of the due row at fault, if one can be blamed.
   */
  async write(skipped: ReadonlySet<number>, errors: 'each' | 'folded'): Promise<Finding[]> {
    const { engine, message, content } = this;
    const naming = nextName(message, content.nameValues(), this.last, engine.now().getTime(), this.step);
    if (naming instanceof Fault) {
      const template = message.layout.fileName!.text;
      return [
        nameFinding('error', `File ${this.last.sequence + 1} cannot be named ${template}, since ${naming.cause}`),
      ];
    }
    const draft = new Draft(engine);
    const each: Finding[] = [];
    const onFindings = (found: readonly Finding[]): void => {
      for (const finding of found) each.push(finding);
    };
    try {
      const batches = () => content.batches(naming.constants, skipped);
      const options = { readBack: readBackAside, onFindings: errors === 'each' ? onFindings : undefined };
      const add: Draft['add'] = (bytes) => {
        engine.onWritten?.(bytes.length);
        return draft.add(bytes);
      };
      const report = await writeBatches(message.layout, naming.name, batches, add, options);
      if (report.errors > 0)
        return (errors === 'each' ? each : report.findings).filter(({ severity }) => severity === 'error');
      await this.contents.add(draft);
      this.written.push({ number: this.number, naming, report });
      this.last = naming;
      return [];
    } finally {
      await draft.discard();
    }
  }

  /** Archives and queues the files that were written, and gives each one's id by its number. */
  async queue(accountOf?: (file: number) => Account, reserve?: Reserve): Promise<Map<number, number>> {
    const { engine, contract, message, written } = this;
    const { transaction } = this.staged.due;
    const contents = await this.contents.stored();
    const place = await placing(
      this.staged.due,
      message,
      written.flatMap(({ report }) => report.findings),
    );
    const numbered = usesFact(message, 'file.sequence') || this.date !== null;
    const about = { interface: contract.name, kind: message.name, business_date: this.date };
    const files = written.map((file, at): Outgoing => {
      const sequence = numbered ? file.naming.sequence : null;
      return { ...about, sequence, content: contents[at]!, ...contentsOf(file, place, accountOf?.(file.number)) };
    });
    const { wrap } = contract.send!;
    const groups = wrap
      ? await (await import('./wrap.ts')).wrapFiles(engine, wrap, files)
      : files.map((file) => [file]);
    const act = await beginAct(transaction, engine, contractHash(message));
    const ids = await queueFiles(transaction, engine, act, groups.flat(), reserve);
    if (numbered) await setCounter(transaction, contract.name, this.counter, this.last.sequence);
    if (usesFact(message, 'file.stamp')) await setCounter(transaction, contract.name, STAMP, this.last.stamp);
    return new Map(written.map(({ number }, at) => [number, ids[at * groups[0]!.length]!]));
  }
}
