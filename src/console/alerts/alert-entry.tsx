import type { Alert, ListedAlert } from '../../operations/watch/alerts.ts';
import { ActDialog } from '../acts/act-dialog.tsx';
import { ask } from '../api/client.ts';
import { to } from '../shell/route.ts';
import { useMay } from '../shell/session.ts';
import { dayText } from '../text/times.ts';
import { LinkButton } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Status, type Tone, toneOf } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';

const openTone = ({ kind }: Alert): Tone => (toneOf(kind) === 'bad' ? 'bad' : 'warn');

/** The gravest first, and then the newest. */
export function byUrgency(alerts: readonly Alert[]): Alert[] {
  return alerts.toReversed().sort((one, other) => Number(openTone(other) === 'bad') - Number(openTone(one) === 'bad'));
}

function DismissDialog({ alert }: { alert: Alert }) {
  return (
    <ActDialog
      title={`Dismiss ${alert.id}`}
      about={alert.message}
      verb="Dismiss"
      reason="required"
      act={(how) => ask('resolve', { id: alert.id, as: 'ignored', ...how })}
      preview={({ acted }) => (
        <p className="lines">
          {acted
            ? 'The alert would close, and would not be raised again for this cause. No file or row would change.'
            : 'It has closed already.'}
        </p>
      )}
      done={() => ({ tone: 'good', text: `${alert.id} is closed.` })}
    />
  );
}

export function AlertEntry({ alert }: { alert: Alert & Partial<ListedAlert> }) {
  const { id, kind, message, business_date, file_id, raised_at, closed_at, dismissed, notices = [] } = alert;
  const mayDismiss = useMay()('operator') && !closed_at;
  const facts = [id, alert.interface, business_date && `for ${dayText(business_date)}`].filter(Boolean);
  return (
    <li className="entry alert">
      <span className="alert-kind">
        <Status of={kind} tone={closed_at ? 'quiet' : openTone(alert)} />
      </span>
      <div>
        <p className="prose">{message}</p>
        <p className="soft small">
          {facts.join(' · ')} · raised <Time at={raised_at} />
        </p>
        {closed_at && (
          <p className="soft small prose">
            {dismissed ? `Dismissed by ${dismissed.by}` : 'Cleared'} on <Time at={closed_at} />
            {dismissed?.reason && `: ${dismissed.reason}`}
          </p>
        )}
        {notices.map(
          ({ channel, event, error }) =>
            error && (
              <p key={`${channel} ${event}`} className="toned tone-warn small prose">
                The channel {channel} has not been told: {error}
              </p>
            ),
        )}
      </div>
      <div className="row">
        {mayDismiss && (
          <DialogButton compact look="plain" label={`Dismiss ${id}`} dialog={<DismissDialog alert={alert} />}>
            Dismiss
          </DialogButton>
        )}
        {file_id !== null ? (
          <LinkButton compact href={to(['files', file_id])}>
            Open file
          </LinkButton>
        ) : (
          business_date && (
            <LinkButton compact href={to(['files'], { interface: alert.interface, date: business_date })}>
              See files
            </LinkButton>
          )
        )}
      </div>
    </li>
  );
}
