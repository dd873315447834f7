import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cache, run } from './processes.mjs';

const home = join(cache, 'polars');
const python = join(home, 'bin', 'python');

function succeeds(command) {
  try {
    run(command);
    return true;
  } catch {
    return false;
  }
}

/** A Python that has Polars, installed on first use. */
export function polarsPython() {
  if (existsSync(python) && succeeds([python, '-c', 'import polars'])) return python;
  console.error('Installing Polars');
  rmSync(home, { recursive: true, force: true });
  if (succeeds(['micromamba', '--version'])) {
    run(['micromamba', 'create', '-y', '-q', '-p', home, '-c', 'conda-forge', 'python', 'polars']);
  } else {
    run(['python3', '-m', 'venv', home]);
    run([python, '-m', 'pip', 'install', '--quiet', 'polars']);
  }
  return python;
}
