import { counted, grouped } from '../../finding/quantity.ts';
import {
  type Day,
  type DayState,
  days,
  type InterfaceStatus,
  type Status,
  status,
} from '../../operations/watch/status.ts';
import { command } from '../command.ts';
import { drawAlert } from '../terminal/alerts.ts';
import { type Line, type Span, type Style, styled } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { type Column, drawTable } from '../terminal/table.ts';

const colours: Partial<Record<DayState, Style>> = {
  rejected: 'red',
  held: 'yellow',
  missing: 'red',
  'at-risk': 'yellow',
  paused: 'yellow',
  due: 'cyan',
  done: 'green',
};

const columns: readonly Column[] = [
  { title: 'for' },
  { title: 'state' },
  { title: 'files', align: 'right' },
  { title: 'records', align: 'right' },
  { title: 'last file' },
  { title: 'deadline' },
];

/** Such as `Tue 08:00`, and with its date where the day of the week could mislead. */
function clockIn(timeZone: string): (time: string | null, near: string) => string {
  const local = { timeZone, hour: '2-digit', minute: '2-digit' } as const;
  const short = new Intl.DateTimeFormat('en-GB', { ...local, weekday: 'short' });
  const long = new Intl.DateTimeFormat('en-GB', { ...local, day: 'numeric', month: 'short' });
  return (time, near) => {
    if (time === null) return '';
    const daysOff = Math.abs(Date.parse(time) - Date.parse(near)) / 86_400_000;
    return (daysOff < 5 ? short : long).format(new Date(time)).replace(',', '');
  };
}

function cells(day: Day, clock: ReturnType<typeof clockIn>): Span[] {
  const date = day.business_date;
  const idle = day.state === 'nothing-expected';
  const state = idle && day.holiday ? 'holiday' : day.state.replace('-', ' ');
  return [
    `${new Date(date).toUTCString().slice(0, 3)} ${date}`,
    styled(day.late && day.state === 'done' ? 'done late' : state, colours[day.state] ?? 'dim'),
    day.expected > 0 ? `${grouped(day.arrived)} of ${grouped(day.expected)}` : idle ? '' : grouped(day.files),
    day.files > 0 ? grouped(day.records) : '',
    clock(day.last_arrival, date),
    clock(day.deadline, date),
  ];
}

const sizeRemark = ({ unusual, usual_records }: Day): string =>
  unusual ? `unusually ${unusual}; the usual is ${counted(usual_records!, 'record')}` : '';

function remarks(day: InterfaceStatus): Line[] {
  const short = day.counts.filter(({ type, arrived, expected }) => type !== null && arrived < expected);
  return [
    day.paused && `paused by ${day.paused.actor}${day.paused.reason ? `: ${day.paused.reason}` : ''}`,
    day.files > 0 && short.map(({ type, arrived, expected }) => `${arrived} of ${expected} ${type}`).join(', '),
    day.week_lacks.length > 0 && `the week still lacks ${day.week_lacks.join(', ')}`,
    sizeRemark(day),
  ].flatMap((remark) => (remark ? `${day.interface}: ${remark}` : []));
}

const drawBroken = ({ broken }: Pick<Status, 'broken'>): Line[] =>
  broken.flatMap(({ interface: name, message }) => [
    styled(`${name} cannot be shown, since its contract has a mistake:`, 'red'),
    ...message.split('\n').map((line) => `    ${line}`),
  ]);

function drawAlerts({ alerts, open_alerts }: Status): Line[] {
  if (open_alerts === 0) return ['No open alerts.'];
  const rest = open_alerts > alerts.length ? '; these are the newest, and `waybill alerts` lists all' : '';
  return [styled(`${counted(open_alerts, 'open alert')}${rest}:`, 'bold'), ...alerts.flatMap(drawAlert)];
}

function zonesOf(interfaces: readonly InterfaceStatus[]): Line {
  const zones = new Set(interfaces.map(({ time_zone }) => time_zone));
  const namesIn = (zone: string): string[] =>
    interfaces.filter(({ time_zone }) => time_zone === zone).map((day) => day.interface);
  const [usual, ...others] = [...zones].sort((a, b) => namesIn(b).length - namesIn(a).length);
  const exceptions = others.map((zone) => `; ${zone} for ${namesIn(zone).join(', ')}`);
  return styled(`Times are in ${usual}${exceptions.join('')}.`, 'dim');
}

export function drawDays(interfaces: readonly InterfaceStatus[], screen: Screen): Line[] {
  const rows = interfaces.map((day) => [day.interface, ...cells(day, clockIn(day.time_zone))]);
  return rows.length > 0 ? [...drawTable([{ title: 'interface' }, ...columns], rows, screen), zonesOf(interfaces)] : [];
}

export const statusCommand = command({
  operation: status,
  positional: ['interface'],
  examples: ['waybill status', 'waybill status --date 2027-03-01'],
  draw(result, screen) {
    const notes = [...result.interfaces.flatMap(remarks), ...drawBroken(result)];
    const sections = [drawDays(result.interfaces, screen), notes, drawAlerts(result)];
    return sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
  },
});

export const daysCommand = command({
  operation: days,
  positional: ['interface'],
  examples: ['waybill days', 'waybill days payments --from 2027-03-01 --to 2027-03-31'],
  draw(result, screen) {
    const tables = result.interfaces.flatMap(({ interface: name, time_zone, days }) => {
      const clock = clockIn(time_zone);
      const rows = days.map((day) => [...cells(day, clock), styled(sizeRemark(day), 'yellow')]);
      const size = days.some(({ unusual }) => unusual) ? [{ title: 'size' }] : [];
      const heading: Line = [styled(name, 'bold'), styled(` (${time_zone})`, 'dim')];
      return ['', heading, ...drawTable([...columns, ...size], rows, screen)];
    });
    return [...tables.slice(1), ...drawBroken(result)];
  },
});
