import { datedBy, kindFor, messageFor } from '../codec/kind.ts';
import type { Interface } from '../contract/interface/model.ts';
import type { Layout } from '../contract/model.ts';
import type { Unwrap } from '../contract/wrapping.ts';
import { Failure } from '../finding/failure.ts';

/** What CONTRACT on a command line stands for: enough to read or write a file. */
export interface Contract {
  /** Null where a layout was named. */
  readonly interface: string | null;
  /** The patterns of the names that it takes, where it has several kinds of file. */
  readonly matches: readonly string[];
  readonly unwrap?: Unwrap;
  /** Undefined if no kind takes a file of this name. */
  layoutFor(fileName: string): Layout | undefined;
}

/** For work that has no file's name to choose a kind by. */
export function onlyLayout(contract: Contract): Layout {
  const layout = contract.matches.length > 0 ? undefined : contract.layoutFor('');
  if (!layout) throw new Failure('usage', `${contract.interface} chooses its layout by a file's name; name the layout`);
  return layout;
}

export const withOneLayout = (name: string | null, layout: Layout): Contract => ({
  interface: name,
  matches: [],
  layoutFor: () => layout,
});

/** An interface's files are those that it takes, or else those that it sends. */
export function contractOf(whole: Interface): Contract {
  const sent = new Set(whole.kinds.length > 0 ? [] : whole.send!.messages.map(({ layout }) => layout));
  if (sent.size === 1) return withOneLayout(whole.name, [...sent][0]!);
  const messages = whole.send?.messages ?? [];
  if (sent.size > 1 && messages.every((message) => message.name === messages[0]!.name && datedBy(message)))
    return { interface: whole.name, matches: [], layoutFor: (fileName) => messageFor(messages, fileName)!.layout };
  if (sent.size > 1) throw new Failure('usage', `${whole.name} sends files of several layouts; name one of those`);
  const matches = [...new Set(whole.kinds.flatMap((kind) => kind.match ?? []))];
  return {
    interface: whole.name,
    matches,
    unwrap: whole.unwrap,
    layoutFor: (fileName) => kindFor(whole, fileName)?.layout,
  };
}
