# yaml-language-server: $schema=../../../../schemas/action.json
# What every action on a job starts with.
parameters:
  site: text
  job: text
lookups:
  epod_job as job: { site_id: given.site, job_id: given.job }
rules:
  - { check: job.status is not null, message: 'Site {given.site} has no job {given.job}' }
  - { check: job.status = 'P', message: 'Job {given.job} is closed' }
