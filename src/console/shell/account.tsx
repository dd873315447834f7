import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { changePassword, signOut } from '../api/session.ts';
import { sentence } from '../text/words.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogButton, useCloseDialog } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { Refusal } from '../ui/states.tsx';
import { useToast } from '../ui/toast.tsx';
import { useAbout } from './session.ts';
import { ThemeButton } from './theme.tsx';

function PasswordDialog() {
  const [close, toast] = [useCloseDialog(), useToast()];
  const [present, setPresent] = useState('');
  const [next, setNext] = useState('');
  const changing = useMutation({
    mutationFn: () => changePassword(present, next),
    onSuccess() {
      toast({ tone: 'good', text: 'Your password is changed.' });
      close();
    },
  });
  const submit = (
    <Button type="submit" look="primary" disabled={changing.isPending}>
      Change it
    </Button>
  );
  return (
    <Dialog
      title="Change your password"
      about="Your other sessions will end."
      submit={submit}
      onSubmit={changing.mutate}
    >
      <Field
        label="Present password"
        type="password"
        autoComplete="current-password"
        required
        value={present}
        onChange={setPresent}
      />
      <Field
        label="New password"
        type="password"
        autoComplete="new-password"
        required
        value={next}
        onChange={setNext}
      />
      <Refusal error={changing.error} />
    </Dialog>
  );
}

export function Account() {
  const { name, role, via, can_sign_out } = useAbout();
  const toast = useToast();
  const leaving = useMutation({
    mutationFn: signOut,
    onError: ({ message }) => toast({ tone: 'bad', text: `You are still signed in. ${message}` }),
  });
  return (
    <div className="account">
      <div>
        <strong>{name}</strong>
        <div className="soft small">{sentence(role)}</div>
      </div>
      <ThemeButton />
      {via === 'password' && (
        <DialogButton look="plain" icon="key" label="Change your password" dialog={<PasswordDialog />} />
      )}
      {can_sign_out && <Button look="plain" icon="leave" label="Sign out" onClick={() => leaving.mutate()} />}
    </div>
  );
}
