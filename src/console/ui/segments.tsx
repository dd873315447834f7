interface Props {
  label: string;
  links: readonly { readonly label: string; readonly href: string; readonly current: boolean }[];
}

/** A few views of one page, of which one is showing. */
export function Segments({ label, links }: Props) {
  return (
    <nav className="segments" aria-label={label}>
      {links.map((link) => (
        <a key={link.href} href={link.href} aria-current={link.current || undefined}>
          {link.label}
        </a>
      ))}
    </nav>
  );
}
