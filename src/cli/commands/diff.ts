import { counted, grouped } from '../../finding/quantity.ts';
import { type Change, diff, type Effect, type History } from '../../operations/contracts/diff.ts';
import { command } from '../command.ts';
import { type Line, type Span, styled } from '../terminal/line.ts';

const verdicts = {
  breaks: (who: string) => styled(`breaks ${who}`, 'red'),
  unknown: (who: string) => styled(`cannot tell for ${who}`, 'yellow'),
  safe: (who: string) => styled(`safe for ${who}`, 'green'),
} satisfies Record<Effect, (who: string) => Span>;

const drawEffects = ({ senders, readers }: Pick<Change, 'senders' | 'readers'>): Span[] =>
  senders === readers
    ? [verdicts[senders]('senders and readers')]
    : [verdicts[senders]('senders'), ', ', verdicts[readers]('readers')];

const drawChange = (change: Change): Line[] => [
  [styled(change.subject, 'bold'), `: ${change.message}`],
  ['  ', ...drawEffects(change), styled(`  ${change.file}:${change.line}`, 'dim')],
];

function drawHistory({ read, changed, unread }: History): Line[] {
  const title = ({ id, name }: { readonly id: number; readonly name: string }): Span =>
    styled(`File ${id}, ${name}`, 'bold');
  return [
    '',
    ...changed.flatMap((file): Line[] => [
      [title(file), file.old === file.new ? ': a value would change' : `: was ${file.old}, and would be ${file.new}`],
      `  ${file.line === null ? '' : `line ${file.line}: `}${file.message}`,
    ]),
    ...unread.map((file): Line => [title(file), styled(` could not be read: ${file.message}`, 'red')]),
    ...(changed.length + unread.length > 0 ? [''] : []),
    [
      `${counted(read, 'archived file')}: `,
      changed.length === 0
        ? styled('none would change', 'green')
        : styled(`${grouped(changed.length)} would change`, 'red'),
    ],
  ];
}

export const diffCommand = command({
  operation: diff,
  positional: ['old', 'new'],
  examples: [
    'waybill diff layouts/payments.yaml layouts/payments-v2.yaml',
    'waybill diff ../main/interfaces/payments.yaml payments --history --from 2027-01-01',
  ],
  draw(result) {
    const { changes, history, senders, readers } = result;
    const total: Line[] = [
      ...changes.flatMap(drawChange),
      '',
      [`${counted(changes.length, 'change')}: `, ...drawEffects(result)],
    ];
    const advice =
      !history && [senders, readers].includes('unknown') ? ['--history tries it on the archived files.'] : [];
    return [
      ...(changes.length > 0 ? total : ['No change bears on files or rows.']),
      ...advice,
      ...(history ? drawHistory(history) : []),
    ];
  },
});
