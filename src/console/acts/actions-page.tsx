import { useState } from 'react';
import type { ActionSummary } from '../../operations/results/action.ts';
import { ask } from '../api/client.ts';
import { useRead } from '../api/reading.ts';
import { useMay } from '../shell/session.ts';
import { sentence } from '../text/words.ts';
import { Field } from '../ui/field.tsx';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Tiles } from '../ui/tiles.tsx';
import { ActDialog } from './act-dialog.tsx';
import { changedAny, changeText, PerformedPreview } from './changes.tsx';
import { controlFor, type Draft, filled, pairsOf } from './parameters.ts';

function ActionDialog({ action }: { action: ActionSummary }) {
  const { name, parameters } = action;
  const [draft, setDraft] = useState<Draft>(Object.fromEntries(parameters.map((one) => [one.name, one.default ?? ''])));
  // A field that is left blank is not given at all, which an action can tell from one that is given empty.
  const [emptied, setEmptied] = useState<Readonly<Record<string, boolean>>>({});
  const blanks = Object.keys(emptied)
    .filter((key) => emptied[key])
    .map((key) => [key, '']);
  const values = pairsOf({ ...filled(draft), ...Object.fromEntries(blanks) });
  return (
    <ActDialog
      title={sentence(name)}
      about={action.description}
      verb={sentence(name)}
      reason="optional"
      draft={values}
      blank={parameters.length > 0}
      act={(how) => ask('do', { action: name, values, ...how })}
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
            <div key={parameter.name} className="field">
              <Field
                readOnly={emptied[parameter.name]}
                {...controlFor(parameter, parameter.required ? 'Choose…' : 'None')}
                label={parameter.required ? parameter.label : `${parameter.label} (optional)`}
                hint={parameter.description}
                required={parameter.required}
                value={emptied[parameter.name] ? '' : draft[parameter.name]!}
                onChange={(value) => setDraft({ ...draft, [parameter.name]: value })}
              />
              {!parameter.required && parameter.type === 'text' && !parameter.choices && (
                <label className="joined soft">
                  <input
                    type="checkbox"
                    onChange={({ target }) => setEmptied({ ...emptied, [parameter.name]: target.checked })}
                  />
                  Clear {parameter.label.toLowerCase()}
                </label>
              )}
            </div>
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
      <Loaded query={query}>
        {({ actions }) => {
          const tiles = actions
            .filter(({ role }) => may(role))
            .map((action) => ({
              title: sentence(action.name),
              description: action.description,
              dialog: <ActionDialog action={action} />,
            }));
          return <Tiles icon="bolt" plural="actions" of={tiles} />;
        }}
      </Loaded>
    </Page>
  );
}
