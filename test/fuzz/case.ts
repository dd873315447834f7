import { Failure } from '../../src/finding/failure.ts';

interface Case {
  /** What the bytes are read as, for whoever looks into a failure. */
  readonly about: string;
  readonly bytes: Buffer;
  /** Throws at a fault of ours, and otherwise says whether the bytes were taken. The same bytes give the same result. */
  check(bytes: Buffer): Promise<boolean>;
}

/** The same dice give the same case. */
export type Target = (dice, scratch: string) => Case | Promise<Case>;

/** Undefined for a refusal that is worded for the user. Any other error is a crash. */
export async function unlessRefused<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

export const sizesOf = (dice) => ({ piece: dice.pick([1, 7, 61, 4096]), batchBytes: dice.pick([1, 50, 300, 9000]) });
