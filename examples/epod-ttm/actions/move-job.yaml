# yaml-language-server: $schema=../../../schemas/action.json
description: Put an open job last on an open load.
extends: shared/open-job.yaml
parameters:
  to: { label: To load }

lookups:
  epod_load as origin: { site_id: given.site, load_id: job.load_id }
  epod_load as target: { site_id: given.site, load_id: given.to }
rules:
  - { check: origin.status = 'P', message: 'Job {given.job} cannot leave load {job.load_id}, which is closed' }
  - { check: target.status is not null, message: 'Site {given.site} has no load {given.to}' }
  - { check: target.status = 'P', message: 'Load {given.to} is closed' }

steps:
  # Both loads are sent again, and the job itself is not. This step comes first, while the job is still on the old one.
  - when: origin.load_id is not null
    into: epod_load
    key: { site_id: given.site, load_id: origin.load_id }
    set: { xfer_flag: "''" }
  - { into: epod_load, key: { site_id: given.site, load_id: given.to }, set: { xfer_flag: "''" } }
  - into: epod_job
    key: { site_id: given.site, job_id: given.job }
    set:
      load_id: given.to
      sequence: >-
        1 + coalesce(max(epod_job.sequence)
        filter (where epod_job.site_id = given.site and epod_job.load_id = given.to), 0)
