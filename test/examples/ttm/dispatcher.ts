// Makes random changes to EPOD, each by an action or by the plain SQL that EPOD's own application would write.
// Dispatchers share the loads and each has jobs of its own, so each knows which loads its changes flag.
const flagLoad = (load) => `update epod_load set xfer_flag = '' where load_id = '${load}'`;
const nextOn = (load) => `(select 1 + coalesce(max(sequence), 0) from epod_job where load_id = '${load}')`;

const changes = {
  addLoad({ serial, loads }) {
    const load = `L${100 + serial}`;
    const sql = [`insert into epod_load (site_id, load_id) values ('LF1', '${load}')`];
    return { sql, flags: [load], after: () => loads.push(load) };
  },
  addJob({ serial, load, jobs }) {
    const job = `J${100 + serial}`;
    jobs.set(job, load);
    const insert = `insert into epod_job (site_id, job_id, load_id, sequence) values ('LF1', '${job}', '${load}', ${nextOn(load)})`;
    return { sql: [insert, flagLoad(load)], flags: [load] };
  },
  updateLoad: ({ serial, load }) => ({
    sql: [`update epod_load set driver_id = 'D${100 + serial}', xfer_flag = '' where load_id = '${load}'`],
    action: ['update-load', `load=${load}`, `driver=D${100 + serial}`],
    flags: [load],
  }),
  updateJob: ({ serial, job }) => ({
    sql: [`update epod_job set address = '${serial} Mill Lane', xfer_flag = '' where job_id = '${job}'`],
    action: ['update-job', `job=${job}`, `address=${serial} Mill Lane`],
  }),
  move({ job, load, jobs }) {
    const flags = [jobs.get(job), load].filter(Boolean);
    jobs.set(job, load);
    const update = `update epod_job set load_id = '${load}', sequence = ${nextOn(load)} where job_id = '${job}'`;
    return {
      sql: [...flags.toSorted().map(flagLoad), update],
      action: ['move-job', `job=${job}`, `to=${load}`],
      flags,
    };
  },
  resequence: ({ load, onLoad }) => ({
    sql: [
      `update epod_job set sequence = ${nextOn(load)} - sequence where load_id = '${load}'`,
      `insert into epod_user_audit (site_id, message_type, load_id) values ('LF1', 'LOAD_RESEQUENCE', '${load}')`,
    ],
    action: onLoad.length > 0 && ['resequence', `load=${load}`, `jobs=${onLoad}`],
  }),
  start: ({ serial, job, jobs }) => ({
    sql: [
      `insert into epod_user_audit (site_id, message_type, load_id, job_id, latitude, longitude)
       values ('LF1', 'JOB_LOCK_REQUEST', ${jobs.get(job) && `'${jobs.get(job)}'`}, '${job}', ${serial / 100}, 0)`,
    ],
    action: ['start-job', `job=${job}`, `latitude=${serial / 100}`, 'longitude=0'],
  }),
  close({ job, jobs, dice }) {
    const [status, action] = dice.pick([
      ['C', 'complete-job'],
      ['X', 'cancel-job'],
    ]);
    jobs.delete(job);
    const flag = `case when xfer_flag = '' then '' else 'N' end`;
    return {
      sql: [`update epod_job set status = '${status}', xfer_flag = ${flag} where job_id = '${job}'`],
      action: [action, `job=${job}`],
    };
  },
};
const choices = [...Object.keys(changes), 'addJob', 'updateJob', 'move'];

export class Dispatcher {
  /** `jobs` gives the load of each of its open jobs. */
  constructor(w, shared, jobs, dice) {
    Object.assign(this, { w, shared, dice, jobs: new Map(Object.entries(jobs)) });
  }

  async change(transact) {
    const { w, shared, jobs, dice } = this;
    const name = jobs.size === 0 ? 'addJob' : dice.pick(choices);
    const [load, job] = [dice.pick(shared.loads), dice.pick([...jobs.keys()])];
    const listing = `select job_id from epod_job where load_id = '${load}' order by sequence desc`;
    const onLoad = name === 'resequence' ? (await w.rows(listing)).flat() : [];
    const given = { serial: ++shared.serial, loads: shared.loads, load, job, jobs, onLoad, dice };
    const { sql, action, flags = [], after } = changes[name](given);
    const byAction = dice.oneIn(3) && action;
    shared.story.push((byAction || sql).join(byAction ? ' ' : '; '));
    shared.flagged.push(...flags);
    await (byAction ? this.#act(byAction) : transact(sql));
    after?.();
  }

  async #act([action, ...values]) {
    const { outcome } = await this.w.run('do', { action, values: ['site=LF1', ...values] }).catch((error) => {
      if (error.kind !== 'refused') throw error;
      return { outcome: error.message };
    });
    // The other dispatcher may have moved a job since the list was read.
    if (outcome !== 'well' && action !== 'resequence') throw new Error(`${action}: ${outcome}`);
  }
}
