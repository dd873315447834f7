// Preloaded into the command, to leave its memory figures in the folder where it ran.
const { readFileSync, writeFileSync } = require('node:fs');

if (require('node:worker_threads').isMainThread)
  process.on('exit', () => writeFileSync('status', readFileSync('/proc/self/status')));
