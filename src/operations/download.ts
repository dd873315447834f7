/** A file for the caller to save. Its pieces can be read until the context closes. */
export interface Download {
  readonly name: string;
  readonly size?: number;
  readonly pieces: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;
}
