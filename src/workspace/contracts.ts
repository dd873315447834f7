import { basename, dirname, join, resolve } from 'node:path';
import type { Document } from '../contract/document.ts';
import { compileInterface } from '../contract/interface/compile.ts';
import type { Interface } from '../contract/interface/model.ts';
import { compileLayout, type LayoutFiles } from '../contract/layout/compile.ts';
import type { ModuleLoader } from '../contract/layout/functions.ts';
import type { Layout } from '../contract/model.ts';
import { callsFunctions } from '../contract/uses.ts';
import { Failure } from '../finding/failure.ts';
import { suggestion } from '../finding/nearest.ts';
import { type Contract, contractOf, withOneLayout } from './contract.ts';
import { ContractCache, type Disk, disk } from './contract-cache.ts';
import { builtInFormats, contractNamed, contractsIn, layoutNamedBy, looksLikePath } from './contract-files.ts';
import { readDocument } from './documents.ts';
import { isFile, locate, shownPath, stemOf } from './folders.ts';
import { moduleLoader } from './modules.ts';
import { packagePath } from './package.ts';

export const isInterface = (contract: Layout | Interface): contract is Interface => 'kinds' in contract;

export function layoutFiles(from: Disk = disk): LayoutFiles {
  return {
    base(name, { file }) {
      const path = from.layoutNamedBy(name, file);
      return path === undefined ? undefined : readDocument(path, from);
    },
    text: (name, { file }) => from.text(resolve(dirname(file), name)),
  };
}

function describesInterface({ file, data }: Document): boolean {
  const folder = basename(dirname(resolve(file)));
  if (folder === 'interfaces' || folder === 'layouts') return folder === 'interfaces';
  return ['layout', 'kinds', 'load'].some((key) => key in Object(data));
}

/** What a file is. Rules and steps play no part in reading, so an interface with no kind to choose is only its `layout`. */
function outlineOf(document: Document): { isInterface: boolean; layout?: string } {
  const { layout, kinds, versions, unwrap } = Object(document.data);
  const isPlain = (kinds ?? versions ?? unwrap) === undefined && typeof layout === 'string';
  return { isInterface: describesInterface(document), layout: isPlain ? layout : undefined };
}

/** A workspace's layouts and interfaces. Each is compiled when it is first asked for. */
export class Contracts {
  readonly #directory: string;
  readonly #modules: (layoutPath: string) => ModuleLoader;
  readonly #cache: ContractCache;
  readonly #layouts = new Map<string, Layout>();
  readonly #documents = new WeakMap<Layout | Interface, Document>();
  /** A layout from the cache has no document until one is asked for. */
  readonly #paths = new WeakMap<Layout | Interface, string>();
  readonly #resolved = new Map<string, Contract>();
  readonly #interfaces = new Map<string, Interface>();

  /** `modules` finds the code of the layout at a path. By default none may run. */
  constructor(
    directory: string,
    modules = (layoutPath: string) => moduleLoader(layoutPath, {}),
    cache = new ContractCache({}),
  ) {
    this.#cache = cache;
    this.#modules = modules;
    this.#directory = directory;
  }

  paths(folder: 'layouts' | 'interfaces'): string[] {
    return contractsIn(join(this.#directory, folder));
  }

  interfaceNames(): string[] {
    return this.paths('interfaces').map(stemOf);
  }

  /** The name of the interface that a name or a path stands for. */
  interfaceName(reference: string): string {
    return stemOf(this.#interfacePath(reference));
  }

  interface(reference: string): Interface {
    const known = this.#interfaces.get(reference);
    if (known) return known;
    const contract = this.#interfaceOf(readDocument(this.#interfacePath(reference)));
    this.#interfaces.set(contract.name, contract);
    return contract;
  }

  interfaces(): Interface[] {
    return this.interfaceNames().map((name) => this.interface(name));
  }

  /** Undefined where it has a mistake, or has been removed. */
  interfaceIfSound(reference: string): Interface | undefined {
    try {
      return this.interface(reference);
    } catch (error) {
      if (error instanceof Failure && error.kind === 'usage') return undefined;
      throw error;
    }
  }

  /** A mistake in one contract must not stop work on the others. It is reported when that one is used. */
  soundInterfaces(): Interface[] {
    return this.interfaceNames().flatMap((name) => this.interfaceIfSound(name) ?? []);
  }

  /** Uses an earlier version of an interface in place of its file. */
  keep(contract: Interface): Interface {
    this.#interfaces.set(contract.name, contract);
    return contract;
  }

  /** The file that a path or a name stands for. An interface comes before a layout, and both before a built-in format. */
  find(reference: string): string {
    const folders = [join(this.#directory, 'interfaces'), join(this.#directory, 'layouts'), packagePath('formats')];
    const path = locate(reference, this.#directory);
    const found = looksLikePath(reference) ? undefined : contractNamed(reference, folders);
    if (found !== undefined) return found;
    if (isFile(path) && !/\.(ya?ml|json)$/i.test(path)) {
      throw new Failure('usage', `${reference} is not a YAML file. The contract comes first, and then the files.`);
    }
    if (isFile(path) || looksLikePath(reference)) return path;
    const names = new Set([...this.paths('interfaces'), ...this.paths('layouts'), ...builtInFormats()].map(stemOf));
    const fault = `no interface, layout or built-in format is named \`${reference}\``;
    throw new Failure('usage', fault + suggestion(reference, names));
  }

  /** Compiles the whole of a layout or an interface, for its problems. */
  compile(path: string): Layout | Interface {
    const document = readDocument(path);
    return describesInterface(document) ? this.#interfaceOf(document) : this.#layoutAt(path, document);
  }

  /** Where a contract that was compiled here is written. */
  documentOf(contract: Layout | Interface): Document {
    return this.#documents.get(contract) ?? this.documentOf(this.#compileLayout(this.#paths.get(contract)!, disk));
  }

  resolve(reference: string): Contract {
    const path = this.find(reference);
    if (!this.#resolved.has(path)) this.#resolved.set(path, this.#contractAt(path));
    return this.#resolved.get(path)!;
  }

  #contractAt(path: string): Contract {
    let document: Document | undefined;
    const outline = this.#cache.remember('outline', path, (from) => {
      document = readDocument(path, from);
      return outlineOf(document);
    });
    if (!outline.isInterface) return withOneLayout(null, this.#layoutAt(path, document));
    const layout = outline.layout === undefined ? undefined : this.#layoutFor(outline.layout, path);
    return layout ? withOneLayout(stemOf(path), layout) : contractOf(this.#interfaceOf(document ?? readDocument(path)));
  }

  #interfacePath(reference: string): string {
    const path = this.paths('interfaces').find(
      (each) => stemOf(each) === reference || resolve(each) === resolve(reference),
    );
    if (path !== undefined) return path;
    const advice = suggestion(reference, this.interfaceNames());
    throw new Failure('usage', `the workspace has no interface named \`${reference}\`${advice}`);
  }

  #interfaceOf(document: Document): Interface {
    const contract = compileInterface(document, (name) => this.#layoutFor(name, document.file));
    this.#documents.set(contract, document);
    return contract;
  }

  #layoutFor(name: string, from: string): Layout | undefined {
    const path = layoutNamedBy(name, from);
    return path === undefined ? undefined : this.#layoutAt(path);
  }

  #layoutAt(path: string, document?: Document): Layout {
    const key = shownPath(path);
    if (!this.#layouts.has(key)) {
      const compile = (from: Disk): Layout => this.#compileLayout(path, from, document);
      const layout = this.#cache.remember('layout', path, compile, (each) => !callsFunctions(each));
      this.#layouts.set(key, layout);
      this.#paths.set(layout, path);
    }
    return this.#layouts.get(key)!;
  }

  #compileLayout(path: string, from: Disk, given?: Document): Layout {
    // The cache must see the text asked for, and `given` may be older than that. A pipe has none, and is read only once.
    const document = given && given.text === (from.text(path) ?? given.text) ? given : readDocument(path, from);
    const layout = compileLayout(document, stemOf(path), { ...layoutFiles(from), module: this.#modules(path) });
    this.#documents.set(layout, document);
    return layout;
  }
}
