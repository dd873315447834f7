import { type ReactNode, useEffect } from 'react';
import { Icon } from './icon.tsx';

interface Props {
  title: string;
  badge?: ReactNode;
  about?: ReactNode;
  back?: { href: string; label: string };
  controls?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badge, about, back, controls, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Waybill`;
  }, [title]);
  return (
    <div className="stack">
      <div className="page-head">
        <div>
          {back && (
            <a className="back" href={back.href}>
              <Icon name="left" />
              {back.label}
            </a>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {about && <div className="soft">{about}</div>}
        </div>
        {controls && <div className="row">{controls}</div>}
      </div>
      {children}
    </div>
  );
}
