import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DEMO_SCRIPT, exampleNames } from '../../operations/contracts/init.ts';
import { packagePath } from '../../workspace/package.ts';
import type { Week } from './week.ts';

/** Something that a week leaves for the visitor to put right. */
export interface Exercise {
  readonly title: string;
  readonly problem: string;
  readonly remedy: string;
}

/** An example's name, and what its demo.mjs exports. */
export interface Script {
  readonly name: string;
  readonly description: string;
  readonly exercise?: Exercise;
  /** It may change the interfaces until it first asks for something. */
  play(week: Week): Promise<void>;
}

/** Those that leave an exercise come first. */
export async function findScripts(): Promise<Script[]> {
  const scripts: Script[] = [];
  for (const name of exampleNames()) {
    const path = packagePath('examples', name, DEMO_SCRIPT);
    if (existsSync(path)) scripts.push({ name, ...(await import(pathToFileURL(path).href)) });
  }
  return scripts.sort((a, b) => Number(!a.exercise) - Number(!b.exercise));
}
