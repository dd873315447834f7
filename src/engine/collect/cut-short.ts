// Tells a file that is not all there yet from one that is wrong.
import { open } from 'node:fs/promises';
import type { Report } from '../../codec/report.ts';
import type { Receive } from '../../contract/interface/receive.ts';
import type { Layout } from '../../contract/model.ts';

/** The record types that close a file, if it cannot end in any other way. */
export function trailersOf({ structure, records }: Layout): string[] {
  const ends = [...structure.positions.entries()].filter(([, { last }]) => last);
  const close = ends.every(([at, { repeats }]) => !repeats && !structure.first.includes(at));
  return close ? ends.map(([, { record }]) => records[record]!.name) : [];
}

export function waitsForEnd({ trailer }: Receive, layout: Layout): boolean {
  return layout.framing.format === 'xml' ? trailer === true : trailer !== false && trailersOf(layout).length > 0;
}

async function endsInsideLine(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const { buffer } = await file.read(Buffer.alloc(1), 0, 1, Math.max(0, size - 1));
    return !'\r\n'.includes(buffer.toString('latin1'));
  } finally {
    await file.close();
  }
}

export async function isCutShort(layout: Layout, report: Report, path: string): Promise<boolean> {
  const errors = report.findings.filter(({ severity }) => severity === 'error');
  if (report.cutShort || errors.some(({ code }) => code === 'empty-file')) return true;
  // The cut may have fallen in the trailer, or so early in a record that its type cannot be told.
  const trailers = trailersOf(layout);
  const hasTrailer = trailers.some((name) => Object.hasOwn(report.records, name));
  const mayBeCut = errors.some(({ code, record }) =>
    hasTrailer
      ? trailers.includes(record!) && (code === 'record-length' || code === 'cell-count')
      : code === 'unknown-record' && report.unknownRecords === 1,
  );
  return mayBeCut && endsInsideLine(path);
}
