import { to } from '../shell/route.ts';

export function FileLink({ id, name, line }: { id: number; name?: string | null; line?: number | null }) {
  return (
    <a href={to(['files', id], { line })}>
      {name ?? `File ${id}`}
      {line ? `, line ${line}` : ''}
    </a>
  );
}
