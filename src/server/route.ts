import type * as z from 'zod';
import type { Download } from '../operations/download.ts';
import type { Operation } from '../operations/operation.ts';

type Key<Input extends z.ZodObject> = keyof Input['shape'] & string;

/** An operation as HTTP sees it. Its input, role and masking are the operation's own. */
export interface Route<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  readonly operation: Operation<Input, Result>;
  /** What its JSON holds, for the OpenAPI document. A route with none gives a file. */
  readonly result?: z.ZodType;
  /** The key that takes the uploaded files, in place of paths. */
  readonly upload?: NoInfer<Key<Input>>;
  /** Keys that name paths on the server, and so are refused. `out` always is. */
  readonly withheld?: readonly NoInfer<Key<Input>>[];
  /** The page's size, where the command line would list everything. */
  readonly page?: NoInfer<Key<Input>>;
  /** Names the file that the operation wrote to its output. */
  written?(result: NoInfer<Result>, input: Readonly<Record<string, unknown>>): string;
  /** For a result that is a file, or too large to hold. */
  streamed?(result: NoInfer<Result>): Download;
  /** Whether any text in the result may hold one of the server's paths, and not only its messages. */
  readonly quotesPaths?: boolean;
}

export interface Address<Method extends string = string, Path extends string = string> {
  readonly method: Method;
  /** `:key` stands for that key of the input. */
  readonly path: Path;
}

const at =
  <Method extends string>(method: Method) =>
  <Path extends string, Input extends z.ZodObject, Result>(
    path: Path,
    route: Route<Input, Result>,
  ): Route<Input, Result> & Address<Method, Path> => ({ method, path, ...route });

export const get = at('GET');
export const post = at('POST');

export const pathKeys = ({ path }: Address): string[] => [...path.matchAll(/:(\w+)/g)].map(([, key]) => key!);
