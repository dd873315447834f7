// Makes a cell's request through the library, and prints the result as the CLI does: node library.mjs WORKSPACE REQUEST
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { loadLayout, openWorkspace, Rejected } from 'waybill';

const folder = process.argv[2];
const { command, contract, file, options, out } = JSON.parse(process.argv[3]);
const layout = () => loadLayout(join(folder, 'layouts', `${contract}.yaml`));

async function* records() {
  for await (const line of createInterface(createReadStream(file))) yield JSON.parse(line);
}

function verdictOf(error) {
  if (error instanceof Rejected) return error.verdict;
  throw error;
}

async function inWorkspace(input) {
  const workspace = await openWorkspace(folder);
  try {
    return await workspace[command]({ ...input, ...options });
  } finally {
    await workspace.close();
  }
}

const calls = {
  check: async () => ({ files: [await layout().check(file)] }),
  write: async () => ({ files: [await layout().write(records(), out).catch(verdictOf)] }),
  convert: () => inWorkspace({ contract, file, out }),
  load: () => inWorkspace({ interface: contract, files: [file] }),
  send: () => inWorkspace({ interface: contract }),
};
console.log(JSON.stringify(await calls[command]()));
