// How, where and when an interface's files travel.

import { type DayTime, type Timetable, type WorkingDays, weekdays } from '../../contract/calendar.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Disposal } from '../../contract/interface/receive.ts';
import type { WorkspaceSettings } from '../../contract/workspace.ts';
import { counted } from '../../finding/quantity.ts';
import { code, type Fact, type Inline, inlines, type Prose, series } from './page.ts';

export type Surroundings = Pick<WorkspaceSettings, 'endpoints' | 'holidays' | 'time_zone'>;

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
  ['millisecond', 1],
] as const;

const dayName = (day: (typeof weekdays)[number]): string => DAYS[weekdays.indexOf(day)]!;

function durationWords(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => milliseconds % each === 0 && (milliseconds > 0 || each === 1000))!;
  return counted(milliseconds / size, unit);
}

/** Only the scheme, the host and the path are shown. A login, a query and whatever `${…}` stands for are not. */
function placeWords(name: string, { endpoints }: Surroundings): Prose {
  const url = endpoints[name]?.url ?? '${}';
  const [, scheme] = /^(ftps?|sftp|s3):\/\//i.exec(url) ?? [];
  const apart = inlines(
    'The endpoint ',
    code(name),
    `${scheme ? ` (${scheme.toUpperCase()})` : ''}, whose address is agreed separately`,
  );
  const address = url.replace(/^(\w+:\/\/).*@/s, '$1').replace(/[?#].*/s, '');
  if (address.includes('${') || (!scheme && /:\/\/|@/.test(url) && !url.startsWith('file:'))) return apart;
  return inlines(scheme ? `${scheme.toUpperCase()}, at ` : 'The folder ', code(address));
}

function disposalWords(way: Disposal): Prose {
  if (typeof way === 'string') return way === 'leave' ? 'Stays where it is' : 'Is deleted';
  const parts = [
    ...(way.move ? [inlines('moved to ', code(way.move))] : []),
    ...(way.rename ? [inlines('renamed ', code(way.rename))] : []),
  ];
  return inlines('Is ', series(parts, ' and '));
}

function receiving({ receive, unwrap }: Interface, around: Surroundings): Fact[] {
  const wrapping: Fact[] = [
    ['Encryption', unwrap?.decrypt && "Every file is encrypted with OpenPGP to the receiver's key"],
    [
      'Signature',
      unwrap?.signed_by &&
        inlines(
          "Every file is signed with the sender's OpenPGP key",
          unwrap.signature ? inlines(', in ', code(unwrap.signature)) : [],
        ),
    ],
    ['Checksum', unwrap?.checksum && inlines('Its SHA-256 is in ', code(unwrap.checksum))],
  ];
  if (!receive) return wrapping;
  const { from, match, marker, settleMilliseconds, everyMilliseconds, wait } = receive;
  const whole = marker
    ? inlines(code(marker), ' appears beside it')
    : `it has not changed for ${durationWords(settleMilliseconds)}`;
  return [
    ['Collected from', placeWords(from, around)],
    ['Names collected', match && series(match.map(code), ' or ')],
    ['Looked for', everyMilliseconds !== undefined && `Every ${durationWords(everyMilliseconds)}`],
    ['A file is taken when', inlines(whole, `. One that is not whole waits ${wait} for the rest.`)],
    ['Compression', 'A file may come in gzip or zip, with .gz or .zip after its name'],
    ...wrapping,
    ['An accepted file', disposalWords(receive.accepted)],
    ['A rejected file', disposalWords(receive.rejected)],
  ];
}

function sending({ send }: Interface, around: Surroundings): Fact[] {
  if (!send) return [];
  const { wrap } = send;
  const { publish = 'rename', temporary = '', marker = '' } = around.endpoints[send.to] ?? {};
  const appears = {
    rename: inlines('It is written as ', code(temporary), ' and renamed when it is whole'),
    marker: inlines('It is whole once ', code(marker), ' is beside it'),
    direct: 'It is written under its own name',
  };
  return [
    ['Delivered to', placeWords(send.to, around)],
    ['How a file appears', appears[publish]],
    ['Compression', wrap?.compress],
    ['Encryption', wrap?.encrypt_to && `OpenPGP${wrap.armour ? ', armoured' : ''}, to the receiver's key`],
    [
      'Signature',
      wrap?.sign && inlines('OpenPGP, ', wrap.signature ? inlines('in ', code(wrap.signature)) : 'inside the file'),
    ],
    ['Checksum', wrap?.checksum && inlines('Its SHA-256 is in ', code(wrap.checksum))],
  ];
}

export const transportFacts = (contract: Interface, around: Surroundings): Fact[] => [
  ...receiving(contract, around),
  ...sending(contract, around),
];

function timeWords({ daysLater, working, minutes }: DayTime): string {
  const clock = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
  const day = working ? 'working day' : 'day';
  if (daysLater === 0) return `${clock} on the business date`;
  return Math.abs(daysLater) === 1
    ? `${clock} on the ${daysLater > 0 ? 'next' : 'previous'} ${day}`
    : `${clock}, ${counted(Math.abs(daysLater), day)} ${daysLater > 0 ? 'later' : 'before'}`;
}

function timetableWords(timetable: Timetable, days: WorkingDays['days'] = weekdays): string {
  const times = days.map((day) => timeWords(timetable[day]));
  const share = (time: string): number => times.filter((other) => other === time).length;
  const usual = times.toSorted((a, b) => share(b) - share(a))[0]!;
  return [usual, ...days.flatMap((day, i) => (times[i] === usual ? [] : `For a ${dayName(day)}, ${times[i]}`))].join(
    '. ',
  );
}

function daysFacts({ days = weekdays, holidays = [] }: WorkingDays, around: Surroundings): Fact[] {
  const places = days.map((day) => weekdays.indexOf(day));
  const isRun = days.length > 2 && places.every((place, i) => place === (places[0]! + i) % 7);
  const named = isRun ? `${dayName(days[0]!)} to ${dayName(days.at(-1)!)}` : series(days.map(dayName), ' and ');
  const dates = holidays.flatMap((holiday) => around.holidays[holiday] ?? holiday);
  return [
    ['Business days', days.length === 7 ? 'Every day' : named],
    ['Holidays', dates.length > 0 && dates.join(', ')],
  ];
}

export function scheduleFacts({ expect, send, timeZone }: Interface, around: Surroundings): Fact[] {
  const daily = send?.daily;
  const quotas = expect?.quotas.map(({ type, files }): Inline[] =>
    type === null ? [String(files)] : [`${files} of `, code(type)],
  );
  const days = expect ?? daily;
  return [
    ...(days ? daysFacts(days, around) : []),
    ['Days of the month', expect?.monthly?.join(', ')],
    ['Sent', send && (daily ? `At ${timetableWords(daily.at, daily.days)}` : 'As changes happen')],
    ['Files for each day', quotas && series(quotas, ' and ')],
    ['Deadline', expect && timetableWords(expect.by, expect.days)],
    [
      'End of the week',
      expect?.weekEnds && `All of a week's files are due by the deadline for its ${dayName(expect.weekEnds)}`,
    ],
    ['A missed deadline', expect && 'Raises an alert. A late file is still taken.'],
    ['Time zone', days && (timeZone ?? around.time_zone)],
  ];
}

export function acknowledgementFacts({ acknowledge, answers, send }: Interface, around: Surroundings): Fact[] {
  const within = answers?.withinMilliseconds;
  return [
    ['Sent for', acknowledge && inlines('Each file that is ', series(acknowledge.statuses, ' or '))],
    ['Delivered to', acknowledge && placeWords(acknowledge.to, around)],
    ['Expected for', answers && 'Each file that is sent'],
    ['Collected from', answers && placeWords(answers.from, around)],
    [
      'Due',
      answers?.by
        ? timetableWords(answers.by, send?.daily?.days)
        : within !== undefined && `Within ${durationWords(within)} of delivery`,
    ],
  ];
}
