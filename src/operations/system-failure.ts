import { getSystemErrorMap } from 'node:util';
import { Failure } from '../finding/failure.ts';

/** Asking again would not mend these: the path is wrong. */
const wrongPaths: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'part of the path is not a folder',
  ENAMETOOLONG: 'the name is too long',
  EEXIST: 'a file is in the way',
};

const faults: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would pass the size limit of this disk or process',
};

function describe(code: string): string | undefined {
  return [...getSystemErrorMap().values()].find(([name]) => name === code)?.[1];
}

/** An error as the user should hear it, or undefined if it is a fault in Waybill itself. */
export function asFailure(error: unknown, subject?: string): Failure | undefined {
  if (error instanceof Failure) return error;
  if (!(error instanceof Error)) return undefined;
  // An error that crossed from a worker thread keeps only its message.
  const [, quotedCode, quotedPath] = /^(E[A-Z]+): [^']*(?:'(.*?)')?/.exec(error.message) ?? [];
  const { code = quotedCode, path = quotedPath, syscall } = error as NodeJS.ErrnoException;
  const cause = code && (wrongPaths[code] ?? faults[code] ?? describe(code));
  if (!cause) return undefined;
  const place = subject ?? path ?? (syscall && `Cannot ${syscall}`);
  return new Failure(code in wrongPaths ? 'usage' : 'outside', place ? `${place}: ${cause}` : cause, { cause: error });
}

/** The same for any error. One that is a fault in Waybill itself is told with its stack. */
export const explained = (error: unknown): Failure =>
  asFailure(error) ?? new Failure('outside', `this is a fault in Waybill itself\n${(error as Error)?.stack ?? error}`);
