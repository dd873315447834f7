# yaml-language-server: $schema=../../../schemas/action.json
description: Put an open load's jobs in a new order.
extends: shared/open-load.yaml
parameters:
  jobs: { list: true, description: "Each of the load's jobs, once." }

rules:
  - when: load.status = 'P'
    check: >-
      count(given.jobs.value) =
      count(epod_job.job_id) filter (where epod_job.site_id = given.site and epod_job.load_id = given.load)
    message: The list must name each of the jobs of load {given.load} once, and no others

steps:
  - from: epod_job.rows
    where: site_id = given.site and load_id = given.load
    into: epod_job
    key: [site_id, job_id]
    number:
      column: sequence
      by: min(given.jobs.position) filter (where given.jobs.value = job_id)
      afresh: true
    rules:
      - { field: job_id, in: given.jobs.value, message: 'The list leaves out job {job_id} of load {given.load}' }
  - into: epod_user_audit
    set:
      site_id: given.site
      load_id: given.load
      message_type: "'LOAD_RESEQUENCE'"
      created_at: act.time
      xfer_flag: "'N'"
