import type { Interface } from '../interface/model.ts';
import type { InterfaceSource } from '../interface/schema.ts';
import type { Base } from '../interface/setting.ts';
import { type FindLayout, layoutAt } from '../levels.ts';
import type { Layout } from '../model.ts';
import { compileAcknowledge } from './acknowledge.ts';
import { compileAnswers } from './answers.ts';

/** An interface's `acknowledge` and `answers`, given the rest of it. */
export function compileAcknowledgements(
  base: Base,
  { acknowledge, answers, receive }: InterfaceSource,
  { kinds, send }: Pick<Interface, 'kinds' | 'send'>,
  findLayout: FindLayout,
): Pick<Interface, 'acknowledge' | 'answers'> {
  const layoutOf = (key: string, source?: { readonly layout: string }): Layout | undefined =>
    source && layoutAt(base.document, [[key, 'layout'], source.layout], findLayout);
  const [written, read] = [layoutOf('acknowledge', acknowledge), layoutOf('answers', answers)];
  if (answers && !send)
    base.document.report(['answers'], 'this interface sends nothing; a receiver has `acknowledge`', 'key');
  const answered = kinds.map(({ layout }) => layout);
  return {
    acknowledge: written && compileAcknowledge(base, acknowledge!, written, answered, receive?.from),
    answers: read && send && compileAnswers(base, answers!, read, send),
  };
}
