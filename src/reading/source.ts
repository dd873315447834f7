/**
 * Bytes to read, under the name that the layout judges. Workers share only a source that has a path.
 * A piece from `open` may be filled again once the next is asked for.
 */
export type Source =
  { readonly name: string; readonly path: string } | { readonly name: string; open(): AsyncIterable<Uint8Array> };
