// The ways to send the inspector to a line.
import { useState } from 'react';
import { amend } from '../shell/route.ts';
import { grouped } from '../text/numbers.ts';
import { Button } from '../ui/button.tsx';

export const INSPECTOR = 'inspector';

export interface Place {
  readonly line: number;
  readonly ordinal?: number;
}

export const reveal = () => document.getElementById(INSPECTOR)?.scrollIntoView();

export function LineButton({ line, ordinal }: Place) {
  function jump(): void {
    amend({ line, ordinal });
    document.getElementById(INSPECTOR)?.focus({ preventScroll: true });
    reveal();
  }
  return (
    <button type="button" className="link" onClick={jump}>
      Line {grouped(line)}
    </button>
  );
}

export function GoToLine({ last, onGo }: { last?: number | null; onGo(): void }) {
  const [typed, setTyped] = useState('');
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        amend({ line: typed, ordinal: undefined });
        onGo();
      }}
    >
      <input
        className="input line-number"
        type="number"
        aria-label="Go to line"
        placeholder="Go to line"
        required
        min={1}
        max={last ?? undefined}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Button type="submit">Go</Button>
    </form>
  );
}
