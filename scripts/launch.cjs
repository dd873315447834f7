#!/usr/bin/env node
// Runs the bundle of this file's name with the code that V8 compiled for it at build time, which takes a third off
// the start of every command. Node 20 has no compile cache of its own; a later Node that did not build it uses its own.
const { existsSync, readFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

// DuckDB's statements, compression and files share these threads, and with Node's four a page would queue behind a load.
process.env.UV_THREADPOOL_SIZE ??= '16';

const stem = __filename.replace(/\.cjs$/, '');
const bundle = `${stem}.bundle.cjs`;
// Cached code costs time even if it is not run, so `check` has a cache with only its own.
const cache = `${stem}${process.argv.includes('check') ? '-check' : ''}.${process.versions.v8}.cache`;
const loaded = {};
if (existsSync(cache)) {
  const source = `(module) => {${readFileSync(bundle, 'latin1')}}`;
  module.exports = { cache, script: new Script(source, { filename: bundle, cachedData: readFileSync(cache) }) };
  module.exports.script.runInThisContext()(loaded);
} else {
  require('node:module').enableCompileCache?.();
  loaded.exports = require(bundle);
}
loaded.exports(require, pathToFileURL(__filename).href, (name) => import(name));
