interface Tile {
  readonly href: string;
  readonly title: string;
  readonly description: string | null;
}

export function Tiles({ of }: { of: readonly Tile[] }) {
  return (
    <div className="tiles">
      {of.map(({ href, title, description }) => (
        <a key={href} className="card tile" href={href}>
          <h2>{title}</h2>
          <span className="soft">{description}</span>
        </a>
      ))}
    </div>
  );
}
