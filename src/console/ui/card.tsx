import type { ReactNode } from 'react';

interface Props {
  title?: string;
  /** Said quietly beside the title. */
  note?: ReactNode;
  controls?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

export function Card({ title, note, controls, footer, children }: Props) {
  return (
    <section className="card" aria-label={title}>
      {title && (
        <header>
          <h2>{title}</h2>
          {note && <span className="soft">{note}</span>}
          {controls && <div className="row push">{controls}</div>}
        </header>
      )}
      {children}
      {footer && <footer>{footer}</footer>}
    </section>
  );
}
