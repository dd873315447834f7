import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { signIn } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Refusal } from '../ui/states.tsx';

export function Brand({ children }: { children?: ReactNode }) {
  return (
    <div className="brand">
      <img src="icon.svg" alt="" width={24} height={24} />
      Waybill
      {children}
    </div>
  );
}

export function SignIn() {
  const [byToken, setByToken] = useState(false);
  const [name, setName] = useState('');
  const [secret, setSecret] = useState('');
  const signing = useMutation({
    mutationFn: () => signIn(byToken ? { token: secret.trim() } : { name, password: secret }),
  });
  return (
    <main className="gate">
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          signing.mutate();
        }}
      >
        <Brand />
        <div>
          <h1>Sign in</h1>
          <p className="soft">
            Or open the link that <code>waybill serve</code> printed when it last started.
          </p>
        </div>
        <Refusal error={signing.error} />
        {!byToken && <Field label="Name" autoComplete="username" required value={name} onChange={setName} />}
        <Field
          label={byToken ? 'Token' : 'Password'}
          type="password"
          autoComplete={byToken ? 'off' : 'current-password'}
          required
          value={secret}
          onChange={setSecret}
        />
        <Button type="submit" look="primary" disabled={signing.isPending}>
          Sign in
        </Button>
        <Button look="plain" compact onClick={() => setByToken(!byToken)}>
          {byToken ? 'Use a name and password' : 'Use the link’s token'}
        </Button>
      </form>
    </main>
  );
}
