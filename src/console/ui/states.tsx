// What stands in the place of content: while it loads, when it fails, and when there is none.
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { Icon, type IconName } from './icon.tsx';
import type { Tone } from './status.tsx';

export function Notice({ tone, title, children }: { tone: Tone; title?: string; children?: ReactNode }) {
  return (
    <div className={`notice tone-${tone}`}>
      <Icon name={tone} />
      <div className="prose">
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Loading({ label = 'Loading' }: { label?: string }) {
  return (
    <div className="loading" role="status">
      <span className="unseen">{label}</span>
      <i />
      <i />
      <i />
    </div>
  );
}

/** The server puts names and commands in backquotes. */
function Said({ error }: { error: Error }) {
  return error.message.split(/`([^`\n]+)`/).map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part));
}

export function Failed({ error, retry }: { error: Error; retry(): void }) {
  return (
    <div className="empty" role="alert">
      <Icon name="warn" />
      <strong>This could not be shown</strong>
      <p className="prose">
        <Said error={error} />
      </p>
      <Button onClick={retry}>Try again</Button>
    </div>
  );
}

export function Refusal({ error, title }: { error: Error | null; title?: string }) {
  if (!error) return null;
  return (
    <div role="alert">
      <Notice tone="bad" title={title}>
        <Said error={error} />
      </Notice>
    </div>
  );
}

/** What was read before stays in view when a later reading fails, but never passes for fresh. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  if (query.data === undefined)
    return query.error ? <Failed error={query.error} retry={() => query.refetch()} /> : <Loading />;
  return (
    <>
      <Refusal error={query.error} title="This may be out of date" />
      {children(query.data)}
    </>
  );
}
