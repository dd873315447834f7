import { useState } from 'react';
import type { Found, TracedRow } from '../../operations/results/search.ts';
import { useRead } from '../api/reading.ts';
import { FileLink } from '../files/file-link.tsx';
import { FilesTable } from '../files/files-table.tsx';
import { to, useRoute } from '../shell/route.ts';
import { listed } from '../text/words.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Field } from '../ui/field.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Value } from '../ui/value.tsx';

function Rows({ found: { table, columns, rows, more } }: { found: Found['tables'][number] }) {
  const origin: Column<TracedRow> = {
    title: 'Came from',
    kind: 'short',
    cell: ({ file, name, line }) =>
      file === null ? <span className="soft">No file</span> : <FileLink id={file} name={name} line={line} />,
  };
  const values = Object.keys(rows[0]?.row ?? {}).map(
    (name): Column<TracedRow> => ({ title: name, kind: 'short', cell: ({ row }) => <Value of={row[name]} /> }),
  );
  return (
    <Card
      title={table}
      note={columns.length < 4 && `Searched by ${listed(columns)}`}
      footer={more && 'More rows match than are shown.'}
    >
      <Table label={`Rows of ${table}`} rows={rows} columns={[origin, ...values]} />
    </Card>
  );
}

function Results({ text, everywhere }: { text: string; everywhere: boolean }) {
  return (
    <Loaded query={useRead('search', { text, everywhere })}>
      {({ files, more_files, tables }) => (
        <>
          {files.length > 0 && (
            <Card
              title="Files"
              footer={more_files && <a href={to(['files'], { name: text })}>All files with this name</a>}
            >
              <FilesTable files={files} />
            </Card>
          )}
          {tables.map((found) => found.rows.length > 0 && <Rows key={found.table} found={found} />)}
          {files.length === 0 && tables.every(({ rows }) => rows.length === 0) && (
            <Card>
              <Empty icon="search" title={`Nothing found for “${text}”`}>
                Any part of a file’s name will do, but a row’s value must be given whole.
              </Empty>
            </Card>
          )}
          {!everywhere && (
            <p className="row soft">
              <LinkButton href={to(['search'], { text, everywhere: true })}>Search every column</LinkButton>Only keys
              were searched. To search the rest may be slow, since it reads whole tables.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

function SearchForm({ text }: { text: string }) {
  const [typed, setTyped] = useState(text);
  return (
    <form
      className="filters"
      onSubmit={(event) => {
        event.preventDefault();
        location.hash = to(['search'], { text: typed.trim() });
      }}
    >
      <Field
        label="File name or business key"
        type="search"
        placeholder="Or COLUMN=VALUE, for any column"
        size={44}
        value={typed}
        onChange={setTyped}
      />
      <Button type="submit" look="primary">
        Search
      </Button>
    </form>
  );
}

export function SearchPage() {
  const { text = '', everywhere } = useRoute().query;
  return (
    <Page title="Search" about="Find a file by its name, or follow a row back to the file and line that made it.">
      <SearchForm key={text} text={text} />
      {text && <Results text={text} everywhere={everywhere === 'true'} />}
    </Page>
  );
}
