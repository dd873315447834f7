import { Icon } from '../ui/icon.tsx';
import type { Verdict } from './verdict.ts';

export function Banner({ verdict: { tone, title, detail } }: { verdict: Verdict }) {
  return (
    <div className={`notice banner tone-${tone}`} role="status">
      <Icon name={tone} />
      <div>
        <h2>{title}</h2>
        <p>{detail}</p>
      </div>
    </div>
  );
}
