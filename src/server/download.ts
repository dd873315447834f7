import type { Download } from '../operations/download.ts';

/** Its pieces are the reader's to keep, as a socket does until it has sent them. */
export interface OwnDownload extends Download {
  readonly pieces: AsyncGenerator<Uint8Array, void>;
}

export function ownPieces(file: Download): OwnDownload {
  async function* copies(): AsyncGenerator<Uint8Array, void> {
    for await (const piece of file.pieces) yield Buffer.from(piece);
  }
  return { ...file, pieces: copies() };
}

/** The plain name is for old clients. Neither can hold a quote, a line end or a folder. */
function attachment(name: string): string {
  const tame = name.toWellFormed().replace(/[/\\\p{C}]/gu, '_');
  const encoded = encodeURIComponent(tame).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `attachment; filename="${tame.replace(/[^\w. -]/g, '_')}"; filename*=UTF-8''${encoded}`;
}

/** A partner's file is never given a type that a browser would draw or run. */
export function fileHeaders({ name, size }: Download): Record<string, string> {
  return {
    'Content-Type': /\.csv$/i.test(name) ? 'text/csv' : 'application/octet-stream',
    'Content-Disposition': attachment(name),
    ...(size !== undefined && { 'Content-Length': String(size) }),
  };
}

/**
 * The first piece is read here, so that an early failure still gets its status; a later one breaks the connection.
 * Once this resolves, `done` is called when the body ends, however it ends.
 */
export async function bodyOf(
  source: OwnDownload['pieces'],
  abandoned: AbortSignal,
  done: () => Promise<void>,
): Promise<ReadableStream<Uint8Array>> {
  let first: IteratorResult<Uint8Array> | undefined = await source.next();
  let ended: Promise<void> | undefined;
  const end = (): Promise<void> => (ended ??= source.return().then(done, done));
  if (abandoned.aborted) await end();
  abandoned.addEventListener('abort', end);
  return new ReadableStream({
    async pull(controller) {
      try {
        const next = first ?? (await source.next());
        first = undefined;
        if (!next.done) return controller.enqueue(next.value);
        await end();
        controller.close();
      } catch (error) {
        await end();
        throw error;
      }
    },
    cancel: end,
  });
}
