import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { whoAmI } from '../api/session.ts';
import { Failed, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toast.tsx';
import { Session } from './session.ts';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

export function App() {
  const { data, error, refetch } = useQuery({ queryKey: ['about'], queryFn: whoAmI });
  // A link that is pasted into this tab changes only the fragment.
  useEffect(() => {
    const linked = () => location.hash.startsWith('#token=') && refetch();
    addEventListener('hashchange', linked);
    return () => removeEventListener('hashchange', linked);
  }, [refetch]);
  if (!data) return <main>{error ? <Failed error={error} retry={refetch} /> : <Loading />}</main>;
  if (!data.about) return <SignIn refusal={data.refusal ?? null} />;
  return (
    <Session value={data.about}>
      <Toasts>
        <Shell />
      </Toasts>
    </Session>
  );
}
