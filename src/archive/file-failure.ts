import { getSystemErrorMap } from 'node:util';
import { Failure } from '../finding/failure.ts';

/** Words a system error for the user, and leaves any other as it is. */
export function fileFailure(attempt: string, error: unknown): unknown {
  const { errno, code } = (error ?? {}) as NodeJS.ErrnoException;
  if (errno === undefined) return error;
  const reason = code === 'ENOSPC' ? 'the disk is full' : (getSystemErrorMap().get(errno)?.[1] ?? code);
  return new Failure('outside', `${attempt}: ${reason}`, { cause: error });
}
