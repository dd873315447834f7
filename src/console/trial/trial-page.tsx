import { useMutation } from '@tanstack/react-query';
import { type ResultOf, upload } from '../api/client.ts';
import { useRead } from '../api/reading.ts';
import { Cause } from '../findings/cause.tsx';
import { Cure, isFirstOfValue } from '../findings/cure.tsx';
import { type Finding, FindingEntry } from '../findings/finding.tsx';
import { useRoute } from '../shell/route.ts';
import { useAbout } from '../shell/session.ts';
import { grouped, sizeText } from '../text/numbers.ts';
import { Card } from '../ui/card.tsx';
import { choicesOf } from '../ui/field.tsx';
import { Filter } from '../ui/filter.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Loading, Refusal } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { DropZone } from './drop-zone.tsx';

const FEW = 5;

function TriedCause({ findings, file }: { findings: readonly Finding[]; file: string }) {
  const count = findings.reduce((sum, finding) => sum + finding.count, 0);
  const entries = findings.map((finding, at) => (
    <FindingEntry
      key={at}
      finding={finding}
      cure={isFirstOfValue(finding, findings) && <Cure finding={finding} file={file} advice="Try the file again." />}
    />
  ));
  const more = entries.length > FEW && (
    <details>
      <summary>Show {grouped(entries.length - FEW)} more</summary>
      <ul>{entries.slice(FEW)}</ul>
    </details>
  );
  return (
    <Cause cause={{ ...findings[0]!, count }} more={more}>
      {entries.slice(0, FEW)}
    </Cause>
  );
}

function Tried({ file }: { file: ResultOf<'try'>['files'][number] }) {
  const causes = Map.groupBy(file.findings, ({ severity, code, record, field }) =>
    [severity, code, record, field].join(),
  );
  const records = Object.entries(file.records).map(([record, count]) => `${grouped(count)} ${record}`);
  return (
    <Card
      title={file.name}
      note={records.join(' · ')}
      controls={
        <>
          <span className="soft">Would be</span>
          <Status of={file.status} />
        </>
      }
    >
      {causes.size === 0 && <p className="padded">{file.reason ?? 'No findings.'}</p>}
      <div className="divided">
        {[...causes].map(([key, findings]) => (
          <TriedCause key={key} findings={findings} file={file.name} />
        ))}
      </div>
    </Card>
  );
}

function Trial({ name }: { name: string }) {
  const { max_upload } = useAbout();
  const trial = useMutation({
    async mutationFn(files: File[]) {
      const size = files.reduce((sum, file) => sum + file.size, 0);
      if (size > max_upload)
        throw new Error(`That is ${sizeText(size)}, and this server takes ${sizeText(max_upload)}.`);
      return upload('try', { interface: name }, files);
    },
  });
  return (
    <>
      <DropZone note={`It is judged by every rule of ${name}, and then thrown away.`} onFiles={trial.mutate} />
      <div className="stack" aria-live="polite">
        {trial.isPending && <Loading label="Trying the file" />}
        <Refusal error={trial.error} title="The file could not be tried" />
        {trial.data?.files.map((file, at) => (
          <Tried key={at} file={file} />
        ))}
      </div>
    </>
  );
}

export function TrialPage() {
  const chosen = useRoute().query.interface;
  return (
    <Page title="Try a file" about="See a file’s findings without loading it.">
      <Loaded query={useRead('interfaces', {})}>
        {({ interfaces }) => {
          const names = interfaces.filter(({ inbound }) => inbound).map(({ name }) => name);
          const name = chosen ?? names[0];
          if (!name)
            return (
              <Card>
                <Empty icon="trial" title="No interface receives files" />
              </Card>
            );
          return (
            <>
              <div className="filters">
                <Filter name="interface" label="Interface" usual={name} choices={choicesOf(names)} />
              </div>
              <Trial key={name} name={name} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
