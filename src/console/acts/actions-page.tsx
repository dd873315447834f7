import { useState } from 'react';
import type { ActionSummary } from '../../operations/action-result.ts';
import { ask } from '../api/client.ts';
import { useRead } from '../api/reading.ts';
import { useMay } from '../shell/session.ts';
import { sentence } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { ActDialog } from './act-dialog.tsx';
import { changedAny, changeText, PerformedPreview } from './changes.tsx';
import { controlFor, type Draft, filled, pairsOf } from './parameters.ts';

function ActionDialog({ action }: { action: ActionSummary }) {
  const { name, parameters } = action;
  const [draft, setDraft] = useState<Draft>(Object.fromEntries(parameters.map((one) => [one.name, one.default ?? ''])));
  return (
    <ActDialog
      title={sentence(name)}
      about={action.description}
      verb={sentence(name)}
      reason="optional"
      draft={draft}
      blank={parameters.length > 0}
      act={(how) => ask('do', { action: name, values: pairsOf(filled(draft)), ...how })}
      preview={(result) => <PerformedPreview result={result} />}
      done={(result) => {
        const changes = result.changes.map((change) => `\n${change.table}: ${changeText(change)}`);
        return changedAny(result)
          ? { tone: 'good', text: `${sentence(name)} is done.${changes.join('')}` }
          : { tone: 'quiet', text: 'Nothing changed.' };
      }}
    >
      {parameters.length > 0 && (
        <div className="fields">
          {parameters.map((parameter) => (
            <Field
              key={parameter.name}
              {...controlFor(parameter, parameter.required ? 'Choose…' : 'None')}
              label={parameter.required ? parameter.label : `${parameter.label} (optional)`}
              hint={parameter.description}
              required={parameter.required}
              value={draft[parameter.name]!}
              onChange={(value) => setDraft({ ...draft, [parameter.name]: value })}
            />
          ))}
        </div>
      )}
    </ActDialog>
  );
}

export function ActionsPage() {
  const [query, may] = [useRead('actions', {}), useMay()];
  return (
    <Page title="Actions" about="Changes that this workspace declares. Each is checked, previewed and audited.">
      <Card>
        <Loaded query={query}>
          {({ actions }) => {
            const offered = actions.filter(({ role }) => may(role));
            if (offered.length === 0)
              return (
                <Empty icon="bolt" title="No actions">
                  This workspace declares none that you may run.
                </Empty>
              );
            return (
              <ul className="divided">
                {offered.map((action) => (
                  <li key={action.name} className="entry">
                    <div>
                      <h2>{sentence(action.name)}</h2>
                      <p className="soft">{action.description}</p>
                    </div>
                    <DialogButton
                      compact
                      label={`Start ${sentence(action.name)}`}
                      dialog={<ActionDialog action={action} />}
                    >
                      Start
                    </DialogButton>
                  </li>
                ))}
              </ul>
            );
          }}
        </Loaded>
      </Card>
    </Page>
  );
}
