import type { Field, Layout, RecordType, XmlPath } from '../../contract/model.ts';
import { Element } from './xml-tags.ts';

/** One thing to write, in the document's order. */
export type Step =
  | { readonly step: 'attribute'; readonly element: Element; readonly field: Field; readonly name: string }
  | { readonly step: 'text'; readonly element: Element; readonly field: Field }
  | { readonly step: 'record'; readonly element: Element; readonly record: number };

interface Branch {
  readonly element: Element;
  readonly own: Step[];
  readonly branches: Branch[];
}

/** A path with a wildcard only reads. */
export const isWritten = (path: XmlPath | undefined): path is XmlPath =>
  path !== undefined && !path.readsName && !path.steps.some((step) => /[*(]/.test(step));

/** Orders a record's fields and nested records as a document needs: by first mention, with attributes first. */
export function stepsOf(layout: Layout, items: RecordType['items']): Step[] {
  const root: Branch = { element: new Element(''), own: [], branches: [] };
  const branchAt = (steps: readonly string[], alone: boolean): Branch =>
    steps.reduce((branch, name, i) => {
      const shared =
        alone && i === steps.length - 1
          ? undefined
          : branch.branches.find(
              ({ element, own }) => element.name === name && !own.some(({ step }) => step === 'record'),
            );
      if (!shared) branch.branches.push({ element: new Element(name, branch.element), own: [], branches: [] });
      return shared ?? branch.branches.at(-1)!;
    }, root);

  for (const item of items) {
    const [path] = item.item === 'field' ? item.location.paths : layout.records[item.record]!.paths;
    if (!isWritten(path) || (item.item === 'field' && item.location.redefines)) continue;
    const { element, own } = branchAt(path.steps, item.item === 'repeat');
    if (item.item === 'repeat') own.push({ step: 'record', element, record: item.record });
    else if (path.attribute) own.unshift({ step: 'attribute', element, field: item, name: path.attribute });
    else if (!own.some(({ step }) => step === 'text')) own.push({ step: 'text', element, field: item });
  }
  const flatten = ({ own, branches }: Branch): Step[] => {
    const attributes = own.filter(({ step }) => step === 'attribute');
    return [...attributes.reverse(), ...own.slice(attributes.length), ...branches.flatMap(flatten)];
  };
  return flatten(root);
}
