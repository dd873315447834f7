// How and where an interface's files and their acknowledgements travel.

import type { Interface } from '../../contract/interface/model.ts';
import type { Disposal } from '../../contract/interface/receive.ts';
import type { WorkspaceSettings } from '../../contract/workspace.ts';
import { code, type Fact, inlines, type Prose, series } from './page.ts';
import { durationWords, timetableWords } from './times.ts';

export type Surroundings = Pick<WorkspaceSettings, 'endpoints' | 'holidays' | 'time_zone'>;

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
