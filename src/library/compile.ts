import { stringify } from 'yaml';
import { Document } from '../contract/document.ts';
import { compileLayout as compileModel } from '../contract/layout/compile.ts';
import type { ModuleLoader } from '../contract/layout/functions.ts';
import type { UserFunction } from '../expression/user-function.ts';
import { onlyLayout } from '../workspace/contract.ts';
import { Contracts, layoutFiles } from '../workspace/contracts.ts';
import { enclosingWorkspace } from '../workspace/folders.ts';
import { allowingCode, moduleLoader } from '../workspace/modules.ts';
import { pathOf } from './input.ts';
import { Layout, type LayoutTypes, type Untyped } from './layout.ts';

export interface LayoutOptions {
  /** The functions that the layout declares. With these, its `module` is not loaded. */
  readonly functions?: Readonly<Record<string, UserFunction>>;
  /** Lets the layout's `module` be loaded and run. */
  readonly allowCode?: boolean;
}

function modulesOf({ functions, allowCode }: LayoutOptions): (layoutPath: string) => ModuleLoader {
  return (path) => (functions ? () => functions : moduleLoader(path, allowCode ? allowingCode({}) : {}));
}

/** A layout by its path, or by the name of a built-in format or of a contract in the workspace around the current folder. */
export function loadLayout<Types extends LayoutTypes = Untyped>(
  reference: string | URL,
  options: LayoutOptions = {},
): Layout<Types> {
  const contracts = new Contracts(enclosingWorkspace('.') ?? '.', modulesOf(options));
  return new Layout(onlyLayout(contracts.resolve(pathOf(reference))));
}

/** A layout from YAML text, or from an object with the same keys. The files that it names are found from the current folder. */
export function compileLayout<Types extends LayoutTypes = Untyped>(
  source: string | object,
  options: LayoutOptions = {},
): Layout<Types> {
  const document = new Document('layout', typeof source === 'string' ? source : stringify(source));
  return new Layout(compileModel(document, 'layout', { ...layoutFiles(), module: modulesOf(options)(document.file) }));
}
