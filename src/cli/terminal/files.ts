import { counted, grouped } from '../../finding/quantity.ts';
import type { FileResult } from '../../operations/results/file.ts';
import { drawFinding } from './diagnostic.ts';
import { type Line, type Span, type Style, styled } from './line.ts';
import type { Screen } from './screen.ts';
import { widthOf } from './width.ts';

const statusColours: Readonly<Record<string, Style>> = {
  accepted: 'green',
  rejected: 'red',
  partial: 'yellow',
  held: 'yellow',
  unknown: 'yellow',
  pending: 'yellow',
  delivered: 'green',
  acknowledged: 'green',
  refused: 'red',
  failed: 'red',
  blocked: 'red',
};

export const drawStatus = (status: string): Span => styled(status, statusColours[status] ?? 'dim');

export const recordCount = (file: FileResult): number => Object.values(file.records).reduce((a, b) => a + b, 0);

function contents(files: readonly FileResult[]): string {
  const findings = files.flatMap((file) => file.findings);
  const faults = (['error', 'warning'] as const).flatMap((severity) => {
    const count = findings.reduce((sum, finding) => sum + (finding.severity === severity ? finding.count : 0), 0);
    return count === 0 ? [] : [counted(count, severity)];
  });
  const records = files.reduce((sum, file) => sum + recordCount(file), 0);
  return [counted(records, 'record'), ...faults].join(', ');
}

function drawRun(files: readonly FileResult[]): Line {
  const statuses = [...new Set(files.map((file) => file.status))].sort();
  const tally = statuses.map((status) => `${grouped(files.filter((file) => file.status === status).length)} ${status}`);
  return [styled(`${counted(files.length, 'file')}: ${tally.join(', ')}`, 'bold'), `; ${contents(files)}`];
}

/**
 * Every finding, then a line for each file and one for the run, so that the verdict is what stays on the screen.
 * `remark` adds a command's own words to a file's line.
 */
export function drawFiles<File extends FileResult>(
  files: readonly File[],
  screen: Screen,
  remark: (file: File) => string | undefined = () => undefined,
): Line[] {
  const statusWidth = files.reduce((widest, file) => Math.max(widest, file.status.length), 0);
  const nameWidth = files.reduce((widest, file) => Math.max(widest, widthOf(file.name)), 0);
  const drawFile = (file: File): Line => [
    drawStatus(file.status),
    ' '.repeat(statusWidth - file.status.length + 2),
    file.name,
    ' '.repeat(nameWidth - widthOf(file.name) + 2),
    styled([contents([file]), remark(file)].filter(Boolean).join('; '), 'dim'),
  ];
  return [
    ...files.flatMap((file) =>
      file.findings.flatMap((finding) => drawFinding(file.path ?? file.name, finding, screen)),
    ),
    ...files.map(drawFile),
    ...(files.length > 1 ? [drawRun(files)] : []),
  ];
}
