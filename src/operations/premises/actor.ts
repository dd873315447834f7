import { userInfo } from 'node:os';

/** Who runs this process, for the audit trail. */
export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no account.
    return `uid ${process.getuid?.()}`;
  }
}
