import { getSystemErrorMap } from 'node:util';

/** Why a call failed, before the attempt and the place are added. */
export class Fault extends Error {
  /** Whether the same call might succeed on a new connection. */
  readonly passing: boolean;
  /** How to mend it. */
  readonly advice?: string;

  constructor(reason: string, { passing = false, advice }: { passing?: boolean; advice?: string } = {}) {
    super(reason);
    this.passing = passing;
    this.advice = advice;
  }
}

/** Trying it again soon could only get the account locked. */
export class RefusedLogin extends Fault {}

const PASSING = /^(ECONN|EHOST|ENET|EPIPE|ETIMEDOUT|EAI_AGAIN|EAGAIN|EBUSY|ESTALE|ERR_STREAM_PREMATURE_CLOSE)/;
const ADDRESS = 'Check the host and port in `url`, and that the server is running and can be reached from here.';
const PERMISSION = 'Check that the user who runs Waybill may read and write this folder.';
const KNOWN: Readonly<Record<string, { reason?: string; advice?: string }>> = {
  ENOSPC: { reason: 'the disk is full' },
  ENOTFOUND: { reason: 'there is no host of that name', advice: ADDRESS },
  ECONNREFUSED: { reason: 'the connection was refused', advice: ADDRESS },
  ECONNRESET: { reason: 'the connection was lost' },
  EPIPE: { reason: 'the connection was lost' },
  EHOSTUNREACH: { advice: ADDRESS },
  EACCES: { advice: PERMISSION },
};

export const codeOf = (error: unknown): string | undefined => {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
};

export function faultOf(error: unknown): Fault {
  if (error instanceof Fault) return error;
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const code = codeOf(error) ?? '';
  const { reason = getSystemErrorMap().get(errno)?.[1] ?? (message || code), advice } = KNOWN[code] ?? {};
  return new Fault(reason, { passing: PASSING.test(code), advice });
}

export function silence(milliseconds: number): Fault {
  const time = milliseconds === 1000 ? '1 second' : `${milliseconds / 1000} seconds`;
  return new Fault(`timed out after ${time} with no answer`, {
    passing: true,
    advice: 'If it is only slow, raise `timeout` in waybill.yaml.',
  });
}

export const lostConnection = (): Fault => new Fault('the connection was lost', { passing: true });
export const noSuchFile = (): Fault => new Fault('there is no such file');

export const shortRead = (got: number, size: number): Fault =>
  new Fault(`the download stopped after ${got} of ${size} bytes`, { passing: true });

/** A timer cannot be set for longer. */
export const LONGEST_WAIT = 2 ** 31 - 1;

/** Stops waiting for `work`, which may yet go on. */
export function within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(silence(milliseconds)), milliseconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
