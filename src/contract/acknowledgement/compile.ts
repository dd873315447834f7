import type { Interface } from '../interface/model.ts';
import type { InterfaceSource } from '../interface/schema.ts';
import type { Layout } from '../model.ts';
import { compileAcknowledge } from './acknowledge.ts';
import { compileAnswers } from './answers.ts';
import type { Base } from './terms.ts';

/** An interface's `acknowledge` and `answers`, given the rest of it. */
export function compileAcknowledgements(
  base: Base,
  { acknowledge, answers, receive }: InterfaceSource,
  { kinds, send }: Pick<Interface, 'kinds' | 'send'>,
  findLayout: (name: string) => Layout | undefined,
): Pick<Interface, 'acknowledge' | 'answers'> {
  const layoutOf = (key: string, source?: { readonly layout: string }): Layout | undefined => {
    const layout = source && findLayout(source.layout);
    if (source && !layout) base.document.report([key, 'layout'], `there is no layout named \`${source.layout}\``);
    return layout;
  };
  const [written, read] = [layoutOf('acknowledge', acknowledge), layoutOf('answers', answers)];
  if (answers && !send)
    base.document.report(['answers'], 'this interface sends nothing; a receiver has `acknowledge`', 'key');
  const answered = kinds.map(({ layout }) => layout);
  return {
    acknowledge: written && compileAcknowledge(base, acknowledge!, written, answered, receive?.from),
    answers: read && send && compileAnswers(base, answers!, read, send),
  };
}
