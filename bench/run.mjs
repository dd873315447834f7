// Times the chosen cases, prints each as it ends, saves the results, and lists the worst ratios.
import { parseArgs } from 'node:util';
import { cases, groups, matching } from './choice.mjs';
import { worstFirst } from './report/listing.mjs';
import { writePages } from './report/page.mjs';
import { machine, savedResults, saveResult } from './report/results.mjs';
import { row, runTable } from './report/tables.mjs';
import { inputOf, timeCase } from './timing.mjs';

const names = (chosen) => chosen.map(({ name }) => `  ${name}`).join('\n');

const usage = `Usage: npm run bench -- [WORD...] [OPTION...]

A word is a case's name, or parts that a case must all have, such as nacha/load or bad/cover.
The groups targets, others, matrix and cover are parts too. The default is: targets cover

  --all        Every case. It takes hours, and 50 GB of disk.
  --scale N    A share of the data. Only results at scale 1 are saved.
  --runs N     By default three, or fewer of a slow case.
  --no-peers   Run Waybill alone, and save nothing.
  --no-save    Leave bench/results.jsonl and the page as they are.
  --list       Name the chosen cases.
  --prepare    Only generate their inputs.
  --worst      List their saved ratios, the worst first.

targets:
${names(groups.targets)}
others:
${names(groups.others)}
matrix: SUBJECT/OPERATION[/OUTPUT or STORE]/INTERFACE/SIZE, from
  ${[...new Set(groups.matrix.flatMap(({ cell }) => cell.parts))].join(' ')}`;

const flags = ['all', 'no-peers', 'no-save', 'list', 'prepare', 'worst'].map((name) => [name, { type: 'boolean' }]);
const known = { scale: { type: 'string', default: '1' }, runs: { type: 'string' }, ...Object.fromEntries(flags) };
const { values, positionals } = parseArgs({ options: known, allowPositionals: true, strict: false });
const options = { scale: Number(values.scale), runs: values.runs && Number(values.runs), peers: !values['no-peers'] };
const matches = (positionals.length > 0 ? positionals : ['targets', 'cover']).map(matching);
const understood = Object.keys(values).every((key) => key in known) && matches.every((found) => found.length > 0);
if (!understood || !(options.scale > 0) || !((options.runs ?? 1) >= 1)) {
  console.error(usage);
  process.exit(values.help ? 0 : 2);
}
const wanted = new Set(matches.flat());
const chosen = cases.filter((each) => values.all || wanted.has(each));

async function timeAll() {
  const saves = options.scale === 1 && options.peers && !values['no-save'];
  const [results, failed] = [{}, []];
  console.log(`${machine}\n\n${runTable.heading}`);
  for (const each of chosen) {
    try {
      results[each.name] = await timeCase(each, options);
      console.log(row(runTable.cells(each, results[each.name])));
      if (saves) saveResult(each.name, results[each.name]);
    } catch (error) {
      console.error(`${each.name}: ${error.message}`);
      failed.push(each);
    }
    // Signals are heard only between cases, which block.
    await new Promise(setImmediate);
  }
  if (saves) writePages();
  console.log(worstFirst(chosen, results, 15));
  if (failed.length > 0) console.error(`These failed:\n${names(failed)}`);
  // Ending through `exit` stops the servers.
  process.exit(failed.length > 0 ? 1 : 0);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

if (values.list) console.log(names(chosen));
else if (values.worst) console.log(worstFirst(chosen, savedResults()));
else if (values.prepare) for (const each of chosen) inputOf(each, options.scale);
else await timeAll();
