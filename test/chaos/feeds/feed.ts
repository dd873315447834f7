/** Sends a request to a service's API, and gives its status. It throws if the service dies first. */
export type Api = (path: string, body?: object) => Promise<{ status: number; body }>;

/** Rows or messages, each as text, that must be found exactly this often and in any order. */
export interface Expectation {
  readonly what: string;
  readonly expected: readonly string[];
  /** A query whose columns are joined by `|`, or what the partner found in the files that it took. */
  readonly found: string | readonly string[];
}

/** One example's stream of input, which keeps its own account of what should come of it. */
export interface Feed {
  /** Hands in a little more, unless much is waiting. */
  more(): Promise<void>;
  /** Passes on what has been received. */
  relay?(): Promise<void>;
  /** Changes source rows through a service. Whatever a kill left in doubt is asked again. */
  ask?(api: Api, isEnding: boolean): Promise<void>;
  /** The interfaces that have work, as far as can be seen from outside. */
  busy(): Promise<string[]>;
  expectations(): Expectation[];
}

export const MOST_WAITING = 2;
export const padded = (number: number, width: number): string => String(number).padStart(width, '0');
export const pounds = (pence: number): string => `${Math.floor(pence / 100)}.${padded(pence % 100, 2)}`;
export const dayAfter = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

export const tags = (values: object): string =>
  Object.entries(values)
    .map(([tag, value]) => `<${tag}>${value}</${tag}>`)
    .join('');
