// Every act goes the same way: a dry run shows what would change, and only then can it be done.
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { cache } from '../api/reading.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, useCloseDialog } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Loading, Refusal } from '../ui/states.tsx';
import { type News, useToast } from '../ui/toast.tsx';

interface Props<Result> {
  title: string;
  about?: ReactNode;
  verb: string;
  danger?: boolean;
  reason: 'required' | 'optional' | 'none';
  usualReason?: string;
  /** What the fields hold. A preview counts only while it is for these. */
  draft?: unknown;
  /** Whether someone must fill in the fields before a preview makes sense. */
  blank?: boolean;
  act(how: { dryRun: boolean; reason?: string }): Promise<Result>;
  preview(result: Result): ReactNode;
  done(result: Result): News;
  children?: ReactNode;
}

export function ActDialog<Result>({ title, about, verb, danger, act, children, ...props }: Props<Result>) {
  const [id, close, toast] = [useId(), useCloseDialog(), useToast()];
  const draft = JSON.stringify(props.draft ?? null);
  const [previewed, setPreviewed] = useState(props.blank ? undefined : draft);
  const [reason, setReason] = useState(props.usualReason ?? '');
  const isCurrent = previewed === draft;
  const rehearsal = useQuery({
    queryKey: ['preview', id, previewed],
    queryFn: () => act({ dryRun: true }),
    enabled: isCurrent,
    retry: false,
    gcTime: 0,
  });
  const doing = useMutation({
    mutationFn: () => act({ dryRun: false, ...(reason.trim() && { reason: reason.trim() }) }),
    onSuccess(result) {
      toast(props.done(result));
      void cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'preview' });
    },
  });
  const isRehearsing = isCurrent && rehearsal.isFetching;
  const isReady = isCurrent && rehearsal.isSuccess;
  const isBusy = isRehearsing || doing.isPending;

  function submit(): void {
    if (isBusy) return;
    if (isReady) doing.mutate(undefined, { onSuccess: close });
    else if (isCurrent) void rehearsal.refetch();
    else setPreviewed(draft);
  }

  const button = (
    <Button type="submit" look={danger && isReady ? 'danger' : 'primary'} aria-disabled={isBusy}>
      {isBusy ? 'Working…' : isReady ? verb : 'Preview'}
    </Button>
  );
  return (
    <Dialog title={title} about={about} submit={button} onSubmit={submit}>
      {children}
      <div aria-live="polite" hidden={!isCurrent}>
        {isCurrent && !isRehearsing && <Refusal error={rehearsal.error} title="This cannot be done" />}
        {(isRehearsing || isReady) && (
          <section className="preview" aria-label="Preview">
            <h3>
              Preview <span className="soft">Nothing has changed yet</span>
            </h3>
            {isRehearsing ? <Loading label="Trying it" /> : props.preview(rehearsal.data!)}
          </section>
        )}
      </div>
      {props.reason !== 'none' && (
        <Field
          label={props.reason === 'required' ? 'Reason' : 'Reason (optional)'}
          hint="The audit trail keeps it, with your name."
          required={props.reason === 'required' && isReady}
          pattern=".*\S.*"
          value={reason}
          onChange={setReason}
        />
      )}
      <Refusal error={doing.error} title="That did not work" />
    </Dialog>
  );
}
