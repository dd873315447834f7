import { grouped, sizeText } from '../../finding/quantity.ts';
import { show } from '../../operations/ledger/show.ts';
import { command } from '../command.ts';
import { drawFinding } from '../terminal/diagnostic.ts';
import { drawStatus } from '../terminal/files.ts';
import { drawBalance, drawCounts, drawJourney } from '../terminal/journey.ts';
import { changeText } from '../terminal/ledger.ts';
import { type Line, type Span, styled } from '../terminal/line.ts';
import { drawTable } from '../terminal/table.ts';
import { secondText } from '../terminal/time.ts';

const NUMBERS = ['count', 'line', 'number', 'declared', 'computed'];
const OUTBOUND: Readonly<Record<string, string>> = { loaded: 'written', rejected: 'withheld', ignored: 'left out' };

export const showCommand = command({
  operation: show,
  positional: ['id'],
  examples: ['waybill show 12'],
  draw(file, screen) {
    const table = (titles: readonly string[], rows: readonly (readonly Span[])[]): Line[] => {
      const columns = titles.map((title) => ({
        title,
        align: NUMBERS.includes(title) ? ('right' as const) : undefined,
      }));
      return rows.length === 0 ? [] : ['', ...drawTable(columns, rows, screen)];
    };
    const about = [
      file.interface,
      file.business_date && `for ${file.business_date}`,
      file.wrapped_as && `wrapped as ${file.wrapped_as}`,
      sizeText(file.size),
      `SHA-256 ${file.sha256}`,
    ];
    const outcomeText = (outcome: string): string => (file.direction === 'outbound' && OUTBOUND[outcome]) || outcome;
    return [
      [styled(`File ${file.id}, ${file.name}: `, 'bold'), drawStatus(file.status)],
      ...(file.reason ? [file.reason] : []),
      styled(about.filter(Boolean).join(', '), 'dim'),
      ...file.pruned.map(
        ({ what, at }) => `Its ${what === 'undo' ? 'undo copies' : what} were pruned on ${at.slice(0, 10)}.`,
      ),
      drawCounts(file),
      ...file.balances.map(drawBalance),
      ...drawJourney(file),
      ...table(
        ['record', 'count', 'outcome', 'because'],
        file.tally.map((line) => [line.record, grouped(line.count), outcomeText(line.outcome), line.reason ?? '']),
      ),
      ...table(
        ['total', 'declared', 'computed'],
        file.totals.map((total) => [`${total.record}.${total.field}`, total.declared ?? '', total.computed ?? '']),
      ),
      ...table(
        ['table', 'rows'],
        file.changes.map((change) => [change.table, changeText(change)]),
      ),
      ...table(
        ['time (UTC)', 'act', 'by', 'status', 'reason'],
        file.history.map(({ at, act, actor, status, reason }) => [
          secondText(at),
          act,
          actor,
          drawStatus(status),
          reason ?? '',
        ]),
      ),
      ...table(
        ['attempt (UTC)', 'to', 'result', 'because'],
        file.attempts.map(({ at, endpoint, result, error }) => [
          secondText(at),
          endpoint,
          drawStatus(result),
          error?.split('\n')[0] ?? '',
        ]),
      ),
      ...table(
        ['follow-up', 'on', 'status', 'tries', 'last try (UTC)', 'because'],
        file.follow_ups.map(({ name, event, status, attempts, tried_at, error }) => [
          name,
          event,
          status,
          String(attempts),
          secondText(tried_at ?? ''),
          error ?? '',
        ]),
      ),
      ...table(
        ['record', 'number', 'line', 'outcome', 'because'],
        file.outcomes.map(({ record, number, line, status, reason }) => [
          record,
          String(number),
          String(line),
          drawStatus(status),
          reason,
        ]),
      ),
      ...(file.findings.length > 0 ? [''] : []),
      ...file.findings.flatMap((finding) => drawFinding(file.name, finding, screen)),
    ];
  },
});
