import { useState } from 'react';
import type { Sending } from '../../operations/exchange/send.ts';
import type { InterfaceStatus } from '../../operations/watch/status.ts';
import { ActDialog } from '../acts/act-dialog.tsx';
import { FileOutcomes } from '../acts/file-outcomes.tsx';
import { ask } from '../api/client.ts';
import { counted } from '../text/numbers.ts';
import { dayText } from '../text/times.ts';
import { listed } from '../text/words.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Notice } from '../ui/states.tsx';
import { toneOf } from '../ui/status.tsx';
import type { News } from '../ui/toast.tsx';

type Worked = Pick<Sending, 'files' | 'faults'> & Partial<Sending>;

const faultText = (fault: Worked['faults'][number]) => `${fault.interface ?? 'The workspace'}: ${fault.message}`;

function WorkPreview({ files, faults, unsent = [], waiting = [] }: Worked) {
  const warnings = [
    ...unsent.map(({ message }) => message),
    ...waiting.map((date) => `The source of ${dayText(date)} is not ready.`),
  ];
  return (
    <>
      <FileOutcomes files={files} />
      {(files.length === 0 || faults.length + warnings.length > 0) && (
        <div className="lines">
          {files.length === 0 && <p>No file would be collected or sent just now.</p>}
          {faults.length > 0 && <Notice tone="bad">{faults.map(faultText).join('\n')}</Notice>}
          {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
        </div>
      )}
    </>
  );
}

function workNews({ files, faults }: Worked): News {
  if (faults.length > 0) return { tone: 'bad', text: faults.map(faultText).join('\n') };
  if (files.length === 0) return { tone: 'quiet', text: 'No file was collected or sent.' };
  const byStatus = [...Map.groupBy(files, ({ status }) => status)];
  return {
    tone: byStatus.some(([status]) => ['bad', 'warn'].includes(toneOf(status))) ? 'warn' : 'good',
    text: `${listed(byStatus.map(([status, { length }]) => `${counted(length, 'file')} ${status}`))}.`,
  };
}

/** With no name, it runs every interface. */
export function RunDialog({ name }: { name?: string }) {
  return (
    <ActDialog
      title={`Run ${name ?? 'every interface'} now`}
      about="One pass over all that is due: send, collect, acknowledge, and check the deadlines."
      verb="Run"
      reason="none"
      act={({ dryRun }) => ask('run', { interface: name, dryRun })}
      preview={(pass) => <WorkPreview {...pass} />}
      done={workNews}
    />
  );
}

function SendDialog({ name }: { name: string }) {
  const [date, setDate] = useState('');
  return (
    <ActDialog
      title={`Send ${name}`}
      about="Extracts, writes and delivers. A delivery cannot be taken back."
      verb="Send"
      reason="none"
      draft={date}
      act={({ dryRun }) => ask('send', { interface: name, date: date || undefined, dryRun })}
      preview={(sent) => <WorkPreview {...sent} />}
      done={workNews}
    >
      <Field
        label="Business date (optional)"
        hint="Leave it empty to send whatever is owed."
        type="date"
        value={date}
        onChange={setDate}
      />
    </ActDialog>
  );
}

const switches = {
  pause: { verb: 'Pause', effect: 'Nothing would be collected or sent. Deadlines would still be watched.' },
  resume: { verb: 'Resume', effect: 'The next pass would catch up on all that is owed.' },
};

function SwitchButton({ name, act }: { name: string; act: keyof typeof switches }) {
  const { verb, effect } = switches[act];
  const dialog = (
    <ActDialog
      title={`${verb} ${name}`}
      verb={verb}
      reason="required"
      act={(how) => ask(act, { interface: name, ...how })}
      preview={({ acted }) => <p className="lines">{acted ? effect : 'Someone has done that already.'}</p>}
      done={({ paused }) => ({ tone: 'good', text: `${name} is ${paused ? 'paused' : 'running again'}.` })}
    />
  );
  return (
    <DialogButton compact label={`${verb} ${name}`} dialog={dialog}>
      {verb}
    </DialogButton>
  );
}

export function InterfaceActs({ day: { interface: name, paused, direction } }: { day: InterfaceStatus }) {
  return (
    <div className="row day-acts">
      {!paused && direction === 'outbound' && (
        <DialogButton compact label={`Send ${name}`} dialog={<SendDialog name={name} />}>
          Send
        </DialogButton>
      )}
      {!paused && direction === 'inbound' && (
        <DialogButton compact label={`Run ${name}`} dialog={<RunDialog name={name} />}>
          Run
        </DialogButton>
      )}
      <SwitchButton name={name} act={paused ? 'resume' : 'pause'} />
    </div>
  );
}
