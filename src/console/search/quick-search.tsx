import { useEffect, useRef } from 'react';
import { to } from '../shell/route.ts';
import { Icon } from '../ui/icon.tsx';

/** On every page. `/` reaches it from anywhere but a field. */
export function QuickSearch() {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function reach(event: KeyboardEvent): void {
      if (event.key !== '/' || (event.target as Element).closest('input, select, textarea, dialog')) return;
      event.preventDefault();
      input.current!.focus();
    }
    addEventListener('keydown', reach);
    return () => removeEventListener('keydown', reach);
  }, []);
  return (
    <search>
      <form
        className="quick-search"
        onSubmit={(event) => {
          event.preventDefault();
          location.hash = to(['search'], { text: input.current!.value.trim() });
          event.currentTarget.reset();
        }}
      >
        <Icon name="search" />
        <input ref={input} className="input" aria-label="Search" aria-keyshortcuts="/" placeholder="Search" />
        <kbd>/</kbd>
      </form>
    </search>
  );
}
