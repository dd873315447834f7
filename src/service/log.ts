import type { Logger } from 'pino';
import type { Fault } from '../operations/exchange/pass.ts';
import type { LedgerFile } from '../operations/results/ledger.ts';

export type Log = Pick<Logger, 'info' | 'warn' | 'error' | 'child'>;

/** One JSON object on each line of stderr. */
export async function openLog(): Promise<Log> {
  const { pino, destination, stdTimeFunctions } = (await import('pino')).default;
  return pino<never>(
    { base: { pid: process.pid }, timestamp: stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    destination({ fd: 2, sync: true }),
  );
}

export function logFile(log: Log, file: LedgerFile): void {
  const { id, name, status, reason, business_date, read, loaded, rejected } = file;
  const facts = { interface: file.interface, file: id, name, status, reason, business_date, read, loaded, rejected };
  log.info(facts, `${name} is ${status}`);
}

export function logFault(log: Log, { message, ...facts }: Fault): void {
  log.error(facts, message);
}
