#!/usr/bin/env node
// Runs the bundle of this file's name with the code that V8 compiled for it at build time, which takes a third off
// the start of every command. Node 20 has no compile cache of its own. Under another V8, the code is compiled afresh.
const { readFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

// DuckDB's statements, compression and files share these threads, and with Node's four a page would queue behind a load.
process.env.UV_THREADPOOL_SIZE ??= '16';

const stem = __filename.replace(/\.cjs$/, '');
const script = new Script(readFileSync(`${stem}.bundle.js`, 'latin1'), {
  filename: `${stem}.bundle.js`,
  cachedData: readFileSync(`${stem}.cache`),
});
module.exports = script;
script.runInThisContext()(require, pathToFileURL(__filename).href, (name) => import(name));
