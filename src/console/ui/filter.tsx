import { type ComponentProps, useEffect, useState } from 'react';
import { amend, useRoute } from '../shell/route.ts';
import { Field } from './field.tsx';

const PAUSE = 250;

type Props = Omit<ComponentProps<typeof Field>, 'value' | 'onChange'> & { name: string; usual?: string };

/** A field whose value is in the page's address, so that a view can be bookmarked. Typing waits for a pause. */
export function Filter({ name, usual = '', ...field }: Props) {
  const value = useRoute().query[name] ?? usual;
  const [typed, setTyped] = useState<string>();
  const isTyped = !field.choices;
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(
      () => {
        amend({ [name]: typed, before: undefined, offset: undefined });
        setTyped(undefined);
      },
      isTyped ? PAUSE : 0,
    );
    return () => clearTimeout(timer);
  }, [name, typed, isTyped]);
  return <Field {...field} value={typed ?? value} onChange={setTyped} />;
}
