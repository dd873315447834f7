import { ConflictFailure } from '../failures.ts';

interface Hold {
  readonly holder: object;
  readonly waiters: (() => void)[];
}

/** Named locks among this process's transactions, which are all that a DuckDB file has. */
export class Locks {
  private readonly holds = new Map<string, Hold>();
  private readonly awaited = new Map<object, string>();
  /** For each transaction that has a snapshot, the locks given up since it was taken. */
  private readonly missed = new Map<object, Set<string>>();

  snapshotTaken(transaction: object): void {
    this.missed.set(transaction, new Set());
  }

  async take(transaction: object, name: string): Promise<void> {
    for (let hold = this.holds.get(name); hold; hold = this.holds.get(name)) {
      if (hold.holder === transaction) return;
      if (this.waitsFor(hold.holder, transaction))
        throw new ConflictFailure(`Waiting for the lock ${name} would never end`);
      const { waiters } = hold;
      this.awaited.set(transaction, name);
      await new Promise<void>((resolve) => waiters.push(resolve));
      this.awaited.delete(transaction);
    }
    if (this.missed.get(transaction)?.has(name)) {
      throw new ConflictFailure(`Another transaction held the lock ${name} after this one began`);
    }
    this.holds.set(name, { holder: transaction, waiters: [] });
  }

  release(transaction: object): void {
    this.missed.delete(transaction);
    for (const [name, hold] of this.holds) {
      if (hold.holder !== transaction) continue;
      this.holds.delete(name);
      for (const names of this.missed.values()) names.add(name);
      for (const wake of hold.waiters) wake();
    }
  }

  private waitsFor(waiter: object, holder: object): boolean {
    const name = this.awaited.get(waiter);
    const next = name === undefined ? undefined : this.holds.get(name)?.holder;
    return next !== undefined && (next === holder || this.waitsFor(next, holder));
  }
}
