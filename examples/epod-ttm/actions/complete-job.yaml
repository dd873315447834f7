# yaml-language-server: $schema=../../../schemas/action.json
description: Complete an open job.
parameters:
  site: text
  job: text

lookups:
  epod_job as job: { site_id: given.site, job_id: given.job }
rules:
  - { check: job.status is not null, message: 'Site {given.site} has no job {given.job}' }
  - { check: job.status = 'P', message: 'Job {given.job} is closed' }

steps:
  - into: epod_job
    key: { site_id: given.site, job_id: given.job }
    set:
      status: "'C'"
      actual_end: act.time
      # A blank flag stays blank, so that the TRP or ORD which is owed goes first.
      xfer_flag: case when old.xfer_flag = '' then '' else 'N' end
