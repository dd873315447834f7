import { useState } from 'react';
import type { ReportResult } from '../../operations/results/report.ts';
import { controlFor, type Draft, pairsOf } from '../acts/parameters.ts';
import { addressOf } from '../api/client.ts';
import { useRead } from '../api/reading.ts';
import { amend, to, useRoute } from '../shell/route.ts';
import { sentence } from '../text/words.ts';
import { Button } from '../ui/button.tsx';
import { Download } from '../ui/download.tsx';
import { Field } from '../ui/field.tsx';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { PAGE, Part } from './part.tsx';

function Parameters({ of, busy, onRun }: { of: ReportResult['parameters']; busy: boolean; onRun(): void }) {
  const [draft, setDraft] = useState<Draft>({});
  return (
    <form
      className="filters parameters"
      onSubmit={(event) => {
        event.preventDefault();
        const before = location.hash;
        amend(draft);
        if (location.hash === before) onRun();
      }}
    >
      {of.map((parameter) => (
        <Field
          key={parameter.name}
          size={14}
          placeholder={parameter.required ? undefined : 'All'}
          {...controlFor(parameter, parameter.required || parameter.default !== null ? undefined : 'All')}
          label={parameter.label}
          hint={parameter.description}
          value={draft[parameter.name] ?? parameter.value ?? ''}
          onChange={(value) => setDraft({ ...draft, [parameter.name]: value })}
        />
      ))}
      <Button type="submit" look="primary" aria-disabled={busy}>
        {busy ? 'Running…' : 'Run'}
      </Button>
    </form>
  );
}

export function ReportPage({ name }: { name: string }) {
  const asked = { report: name, values: pairsOf(useRoute().query) };
  const query = useRead('report', { ...asked, limit: PAGE }, { steady: true });
  // The form outlasts a value that was refused, so that it can be put right.
  const [report, setReport] = useState<ReportResult>();
  if (query.data && query.data !== report) setReport(query.data);
  return (
    <Page
      title={report?.title ?? sentence(name)}
      about={report?.description}
      back={{ href: to(['reports']), label: 'Reports' }}
      controls={
        query.data && <Download href={addressOf('export-report', { ...asked, to: 'xlsx' })}>Export xlsx</Download>
      }
    >
      {report && report.parameters.length > 0 && (
        <Parameters of={report.parameters} busy={query.isFetching} onRun={query.refetch} />
      )}
      <Loaded query={query}>
        {({ title, parts }) =>
          parts.map((part) => (
            <Part
              key={`${part.name} ${asked.values}`}
              asked={asked}
              first={part}
              alone={parts.length === 1}
              title={part.title ?? title}
            />
          ))
        }
      </Loaded>
    </Page>
  );
}
