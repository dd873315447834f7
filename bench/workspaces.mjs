import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startPostgres } from './postgres.mjs';
import { run, waybill } from './processes.mjs';

let server;

/** Every case shares one server, which starts only if a chosen case needs it. */
export function postgres() {
  server ??= startPostgres();
  return server;
}

/** A copy of an example on `duckdb` or `postgres`. Its folder and its database are both called `name`. */
export function workspace(store, scratch, name, example) {
  const folder = join(scratch, name);
  const url = store === 'postgres' ? postgres().url(name) : '';
  const program = (...words) => ['env', `WAYBILL_STORE=${url}`, ...words];
  const command = (...words) => program(...waybill('-C', folder, ...words));

  function clear(template) {
    rmSync(folder, { recursive: true, force: true });
    if (store !== 'postgres') return;
    const create = `create database ${name} template ${template}`;
    run(postgres().psql('postgres', `drop database if exists ${name}`, create, 'checkpoint'));
  }

  return {
    name,
    folder,
    program,
    command,
    row: (query) => JSON.parse(run(command('sql', '--json', query)))[0],
    reset() {
      clear('template1');
      run(waybill('init', folder, '--example', example));
    },
    /** Makes it of these texts, by their paths, in place of an example. */
    create(files) {
      clear('template1');
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), text);
      }
    },
    copy(original) {
      clear(original.name);
      cpSync(original.folder, folder, { recursive: true });
      // Otherwise the timed run's first commit would wait for the whole copy to reach the disk.
      run(['sync']);
    },
  };
}
