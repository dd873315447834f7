// Preloaded into Waybill, as a debugger's breakpoint. It changes no call and no result. At the step that the harness
// has asked for, it says where it is and blocks until it is killed or told to go on.
const fs = require('node:fs');
const Module = require('node:module');
const { isMainThread } = require('node:worker_threads');
const { endpointStep, fileStep, S3_STEPS, sqlStep, weightOf } = require('./steps.cjs');

const HARNESS = 3;
/** `after` is how much work to let by, `moment` is before, during or after the call, and `aim` picks steps by name. */
let breakpoint = JSON.parse(process.env.CHAOS_BREAKPOINT);
let work = 0;

const tell = (news) => fs.writeSync(HARNESS, `${JSON.stringify(news)}\n`);

function hold(step, moment) {
  tell({ step, moment });
  const reply = Buffer.alloc(1024);
  const length = fs.readSync(HARNESS, reply);
  if (length === 0) process.exit(1);
  breakpoint = JSON.parse(reply.toString('utf8', 0, length));
}

function momentFor(step) {
  if (!step || !breakpoint || !step.includes(breakpoint.aim ?? '')) return undefined;
  work += weightOf(step);
  breakpoint.after -= breakpoint.aim ? 1 : weightOf(step);
  if (breakpoint.after > 0) return undefined;
  const { moment } = breakpoint;
  breakpoint = null;
  return moment;
}

/** `stepOf` is given the call's `this` and arguments. A call ends by its promise, its callback or its stream. */
function observe(owner, method, stepOf) {
  const original = owner[method];
  owner[method] = function (...given) {
    const step = stepOf(this, ...given);
    const moment = momentFor(step);
    if (!moment) return original.apply(this, given);
    const stop = () => hold(step, moment);
    if (moment === 'before') stop();
    const callback = given.at(-1);
    const callsBack = method !== 'handle' && typeof callback === 'function';
    if (moment === 'after' && callsBack)
      given[given.length - 1] = (...results) => {
        stop();
        callback(...results);
      };
    const result = original.apply(this, given);
    if (moment === 'during') stop();
    if (moment !== 'after' || callsBack) return result;
    if (result.then) result.then(stop, stop);
    else result.prependOnceListener('finish', stop);
    return result;
  };
}

function observeFiles(calls) {
  observe(calls, 'open', (_, path, flags) => flags === 'wx' && fileStep('write', String(path)));
  for (const [method, call] of Object.entries({ link: 'rename', rename: 'rename', unlink: 'remove' }))
    observe(calls, method, (_, path) => fileStep(call, String(path)));
}

const libraries = {
  pg: ({ Client }) => observe(Client.prototype, 'query', (client, query) => sqlStep(client, query.text ?? query)),

  '@duckdb/node-api'({ DuckDBConnection }) {
    const stepOf = (connection, sql) => (/^detach/i.test(sql) && work > 0 ? 'store: checkpoint' : sqlStep(connection, sql));
    for (const method of ['run', 'prepare']) observe(DuckDBConnection.prototype, method, stepOf);
  },

  'basic-ftp'({ FTPContext }) {
    const calls = { RETR: 'read', STOR: 'write', RNTO: 'rename', DELE: 'remove' };
    const renaming = new WeakMap();
    observe(FTPContext.prototype, 'handle', (context, command = '') => {
      const verb = command.slice(0, 4);
      if (verb === 'RNFR') renaming.set(context, command);
      return calls[verb] && endpointStep(calls[verb], verb === 'RNTO' ? renaming.get(context) : command);
    });
  },

  ssh2() {
    const { prototype } = require('ssh2/lib/protocol/SFTP.js').SFTP;
    observe(prototype, 'open', (_, path, flags) => {
      const isFolder = !/\.\w+$/.test(path);
      return isFolder ? undefined : endpointStep(flags === 'r' ? 'read' : 'write', path);
    });
    observe(prototype, 'write', () => 'deliver: upload');
    for (const [method, call] of Object.entries({ rename: 'rename', ext_openssh_rename: 'rename', unlink: 'remove' }))
      observe(prototype, method, (_, path) => endpointStep(call, path));
  },

  '@aws-sdk/client-s3': ({ S3Client }) =>
    observe(S3Client.prototype, 'send', (_, command) => S3_STEPS[command.constructor.name]),
};

if (isMainThread) {
  observeFiles(fs);
  observeFiles(fs.promises);
  // A library is observed once Waybill loads it, since loading them all would double the cost of a start.
  const { require: load } = Module.prototype;
  Module.prototype.require = function (name) {
    const library = load.call(this, name);
    const watch = Object.hasOwn(libraries, name) && libraries[name];
    delete libraries[name];
    if (watch) watch(library);
    return library;
  };
  process.on('exit', () => tell({ work }));
}
