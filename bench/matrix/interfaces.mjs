// Three ways to make one request: a command, its contract, and any `file`, `options` and `out`. Each prints the result as JSON.
import { basename } from 'node:path';
import { node } from '../processes.mjs';

function cli(place, { command, contract, file, options, out }) {
  const flags = Object.entries({ ...options, ...(out && { out }) }).flatMap(([key, value]) => [`--${key}`, value]);
  return { command: place.command(command, contract, ...(file ? [file] : []), ...flags, '--json') };
}

function library(place, request) {
  return { command: place.program(node, 'bench/programs/library.mjs', place.folder, JSON.stringify(request)) };
}

/** A file that comes back takes the place of the result. */
function http({ server }, { command, contract, file, options = {}, out, refused }) {
  const route = `api/${['load', 'send'].includes(command) ? 'interfaces' : 'contracts'}/${contract}/${command}`;
  const query = file ? `?${new URLSearchParams({ name: basename(file), ...options })}` : '';
  const body = file ? ['-X', 'POST', '-H', 'Expect:', '-T', file] : ['--json', JSON.stringify(options)];
  const answer = refused ? [] : ['--fail-with-body', ...(out ? ['-o', out] : [])];
  return { command: server.curl(route + query, ...body, ...answer), server };
}

export const interfaces = { cli, library, http };
