import type { ReactNode } from 'react';
import { useShowDialog } from './dialog.tsx';
import { Icon, type IconName } from './icon.tsx';

/** It leads to a page, or opens a dialog. */
interface Tile {
  readonly title: string;
  readonly description: string | null;
  readonly href?: string;
  readonly dialog?: ReactNode;
}

export function Tiles({ of, icon }: { of: readonly Tile[]; icon: IconName }) {
  const show = useShowDialog();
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
