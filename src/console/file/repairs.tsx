// What an operator can do with a file, by its status.

import type { Repaired } from '../../operations/exchange/repairs.ts';
import type { TableChange } from '../../operations/results/ledger.ts';
import { ActDialog } from '../acts/act-dialog.tsx';
import { Changes } from '../acts/changes.tsx';
import { FileOutcomes } from '../acts/file-outcomes.tsx';
import { ask, type InputOf } from '../api/client.ts';
import { sentence } from '../text/words.ts';
import { DialogButton } from '../ui/dialog.tsx';
import type { IconName } from '../ui/icon.tsx';
import { toneOf } from '../ui/status.tsx';
import type { Shown } from './shown.ts';

interface Repair {
  readonly verb: string;
  readonly about: string;
  readonly from: readonly Shown['status'][];
  readonly icon?: IconName;
  readonly look?: 'primary' | 'danger';
  act(input: InputOf<'replay'>): Promise<Repaired & { undone?: readonly TableChange[] }>;
}

const resolveAs = (as: InputOf<'resolve'>['as']) => (input: InputOf<'replay'>) => ask('resolve', { ...input, as });

const repairs: readonly Repair[] = [
  {
    verb: 'Back out',
    about: 'Takes its rows out of their tables, and restores what they replaced.',
    from: ['accepted', 'partial'],
    icon: 'undo',
    look: 'danger',
    act: (input) => ask('backout', input),
  },
  {
    verb: 'Ignore',
    about: 'Sets the file aside without loading it.',
    from: ['held', 'waiting'],
    act: resolveAs('ignored'),
  },
  {
    verb: 'Accept',
    about: 'Loads it in spite of the hold. Every other rule still applies.',
    from: ['held'],
    icon: 'tick',
    act: resolveAs('accepted'),
  },
  {
    verb: 'Replay',
    about: 'Judges the archived file afresh, under today’s contract and tables.',
    from: ['rejected', 'partial', 'held', 'backed-out'],
    icon: 'replay',
    look: 'primary',
    act: (input) => ask('replay', input),
  },
  {
    verb: 'Redeliver',
    about: 'Sends the same bytes again, under the same name. A delivery cannot be taken back.',
    from: ['delivered', 'acknowledged', 'refused'],
    icon: 'replay',
    act: (input) => ask('redeliver', input),
  },
  {
    verb: 'Cancel delivery',
    about: 'Takes the file out of its queue, so that those behind it can go.',
    from: ['pending'],
    look: 'danger',
    act: resolveAs('ignored'),
  },
  {
    verb: 'Mark as delivered',
    about: 'Choose this if the receiver has the file.',
    from: ['unknown'],
    icon: 'tick',
    act: resolveAs('delivered'),
  },
  {
    verb: 'Deliver again',
    about: 'Choose this if the receiver never had the file. It goes with the next pass.',
    from: ['unknown'],
    icon: 'replay',
    act: resolveAs('pending'),
  },
];

const UNDONE = ['taken out', 'changed back', 'restored'];

function RepairDialog({ file, repair: { verb, about, look, act } }: { file: Shown; repair: Repair }) {
  return (
    <ActDialog
      title={`${verb}: ${file.name}`}
      about={about}
      verb={verb}
      danger={look === 'danger'}
      reason="required"
      act={(how) => act({ id: file.id, ...how })}
      preview={({ acted, files, affected, undone = [] }) =>
        acted ? (
          <FileOutcomes files={[...files, ...affected]} was={file.status}>
            <Changes of={undone} words={UNDONE} />
          </FileOutcomes>
        ) : (
          <p className="lines">Nothing would change.</p>
        )
      }
      done={({ acted, files: [after] }) => {
        const status = sentence(after!.status).toLowerCase();
        const state = acted && after!.status === file.status && toneOf(file.status) !== 'good' ? 'still' : 'now';
        return acted
          ? { tone: toneOf(after!.status), text: `${file.name} is ${state} ${status}.` }
          : { tone: 'quiet', text: 'Nothing changed.' };
      }}
    />
  );
}

export function Repairs({ file }: { file: Shown }) {
  return repairs
    .filter(({ from }) => from.includes(file.status))
    .map((repair) => (
      <DialogButton
        key={repair.verb}
        icon={repair.icon}
        look={repair.look === 'primary' ? 'primary' : undefined}
        dialog={<RepairDialog file={file} repair={repair} />}
      >
        {repair.verb}
      </DialogButton>
    ));
}
