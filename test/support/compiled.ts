// Compiling an example's contracts takes as long as a small load, so a test's commands share them until a file changes.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFile } from '../../src/workspace/folders.ts';
import { Workspace } from '../../src/workspace/workspace.ts';

function contentsOf(folder: string): string[][] {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }).map((name) => join(folder, name)) : [];
  return paths.filter(isFile).map((path) => [path, readFileSync(path, 'latin1')]);
}

/** Gives a function that reads the workspace for one command. */
export function workspaceReader(directory: string, environment: Record<string, string>): () => Workspace {
  let last = { sources: '', interfaces: [] };
  return () => {
    const files = ['interfaces', 'layouts', 'functions'].map((folder) => contentsOf(join(directory, folder)));
    const sources = JSON.stringify([environment, files]);
    const workspace = new Workspace(directory, environment);
    if (sources !== last.sources) last = { sources, interfaces: workspace.contracts.soundInterfaces() };
    // What a service remembers of an interface goes by its identity, and a command must remember nothing.
    for (const contract of last.interfaces) workspace.contracts.keep({ ...contract });
    return workspace;
  };
}
