import type { ReactNode } from 'react';
import { Card } from './card.tsx';
import { useShowDialog } from './dialog.tsx';
import { Icon, type IconName } from './icon.tsx';
import { Empty } from './states.tsx';

/** It leads to a page, or opens a dialog. */
interface Tile {
  readonly title: string;
  readonly description: string | null;
  readonly href?: string;
  readonly dialog?: ReactNode;
}

/** What a workspace declares of one kind. `plural` names the kind. */
export function Tiles({ of, icon, plural }: { of: readonly Tile[]; icon: IconName; plural: string }) {
  const show = useShowDialog();
  if (of.length === 0)
    return (
      <Card>
        <Empty icon={icon} title={`No ${plural}`}>
          This workspace declares none for your role.
        </Empty>
      </Card>
    );
  return (
    <div className="tiles">
      {of.map(({ href, dialog, title, description }, at) => {
        const face = (
          <>
            <Icon name={icon} />
            <strong>{title}</strong> <span className="soft">{description}</span>
          </>
        );
        return href ? (
          <a key={at} className="card tile" href={href}>
            {face}
          </a>
        ) : (
          <button key={at} type="button" className="card tile" aria-haspopup="dialog" onClick={() => show(dialog)}>
            {face}
          </button>
        );
      })}
    </div>
  );
}
