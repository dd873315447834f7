/** Bytes to read, under the name that the layout judges. Workers share only a source that has a path. */
export type Source =
  { readonly name: string; readonly path: string } | { readonly name: string; open(): AsyncIterable<Uint8Array> };
