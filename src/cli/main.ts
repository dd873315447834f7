import { runProgram } from './program.ts';

// A failed write reaches whoever made it, through `send`. With no listener it would also end the process with a stack.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

runProgram(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
