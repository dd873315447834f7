// Runs the built command under caps on its heap and its processor time, and measures its peak memory.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { main, shell } from '../support/waybill.ts';

export const MIB = 2 ** 20;
export const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=128' };
/** Processor time does not depend on how busy the machine is. */
export const CPU_SECONDS = 15;
const PEAK_BYTES = 450 * MIB;
/** No scratch file may pass this, so a bomb that is unpacked too far kills the command. */
const FILE_KIB = 256 << 10;

/** `path` holds a process's status, as /proc gives it. */
export function expectSmallPeak(path: string): void {
  const [, peakKib] = /VmHWM:\s*(\d+)/.exec(readFileSync(path, 'utf8'));
  expect(1024 * peakKib).toBeLessThan(PEAK_BYTES);
}

/** `words` are bash's, so that `<(…)` can give an endless file. */
export function capped(folder: string, words: string) {
  const command = `"$0" --require "${join(import.meta.dirname, 'peak.cjs')}" "${main}" --json ${words}`;
  const result = shell(`ulimit -t ${CPU_SECONDS} -f ${FILE_KIB}; ${command}`, { cwd: folder, env: SMALL_HEAP });
  expect(result).toMatchObject({ stderr: '', status: expect.toBeOneOf([0, 1, 3]) });
  expectSmallPeak(join(folder, 'status'));
  return result.json();
}

/** For each file, the setting that its refusal names, or else its status. */
export const verdicts = ({ files }) =>
  files.map(({ status, findings }) => {
    const refusal = findings.find(({ code }) => code === 'too-long');
    return status === 'rejected' && refusal ? /raise `(.+?)`/.exec(refusal.message)?.[1] : status;
  });

/** Bash for a file that starts with `opening` and then has `unit` for ever. */
export const endless = (opening: string, unit: string) =>
  `<(printf '${opening}'; yes '${unit.repeat(Math.ceil(1000 / unit.length))}' 2>&- | tr -d '\\n' 2>&-)`;
