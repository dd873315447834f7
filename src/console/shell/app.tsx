import { useQuery } from '@tanstack/react-query';
import { whoAmI } from '../api/session.ts';
import { Failed, Loading } from '../ui/states.tsx';
import { Toasts } from '../ui/toast.tsx';
import { Session } from './session.ts';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

export function App() {
  const { data, error, refetch } = useQuery({ queryKey: ['about'], queryFn: whoAmI });
  if (data === undefined) return <main>{error ? <Failed error={error} retry={refetch} /> : <Loading />}</main>;
  if (data === null) return <SignIn />;
  return (
    <Session value={data}>
      <Toasts>
        <Shell />
      </Toasts>
    </Session>
  );
}
