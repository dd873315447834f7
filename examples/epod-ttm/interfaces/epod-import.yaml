# yaml-language-server: $schema=../../../schemas/interface.json
description: A site's loads and jobs, into EPOD. Whatever an import alters is flagged for TTM to hear.
layout: import
receive: { from: inbox, match: '*.xml' }
identity: [file.name, file.hash]

settings:
  # With true, a load that gains a new job is put in order of its jobs' planned starts.
  sequence_by_planned_start: false

load:
  - from: load
    into: epod_load
    key: [site_id, load_id]
    keep: absent
    on_change: { set: { xfer_flag: "''" } }
    rules:
      - { field: load_id, check: old.status = 'P', else: keep, message: 'Load {value} is closed, so it was not altered' }

  - name: jobs
    from: job
    into: epod_job
    key: [site_id, job_id]
    set: { load_id: load.load_id }
    number: { column: sequence, within: [site_id, load_id] }
    on_change: { set: { xfer_flag: "''" }, except: load_id }
    lookups:
      epod_job as stored: { site_id: site_id, job_id: job_id }
      epod_load as origin: { site_id: site_id, load_id: stored.load_id }
      epod_load as target: { site_id: site_id, load_id: load.load_id }
    rules:
      - { field: job_id, check: old.status = 'P', else: ignore, message: 'Job {value} is closed, so it was not altered' }
      - field: job_id
        when: old.status = 'P' and old.load_id is distinct from new.load_id
        check: origin.status = 'P'
        else: ignore
        message: 'Job {value} cannot leave load {old.load_id}, which is closed'
      - field: job_id
        when: coalesce(old.status, 'P') = 'P' and old.load_id is distinct from new.load_id
        check: target.status = 'P'
        else: ignore
        message: 'Job {value} cannot join load {new.load_id}, which is closed'

  - when: settings.sequence_by_planned_start
    from: epod_job.rows
    among: { from: jobs.changes, where: old.job_id is null, on: [site_id, load_id] }
    into: epod_job
    key: [site_id, job_id]
    number: { column: sequence, within: [site_id, load_id], by: [old.planned_start, old.sequence], afresh: true }

  # A load that gains or loses a job must be sent again.
  - from: jobs.changes
    where: old.load_id is distinct from new.load_id
    into: epod_load
    key: { site_id: site_id, load_id: new.load_id }
    set: { xfer_flag: "''" }
  - from: jobs.changes
    where: old.load_id is distinct from new.load_id
    into: epod_load
    key: { site_id: site_id, load_id: old.load_id }
    missing: ignore
    set: { xfer_flag: "''" }

  # A job's containers and products take the place of those that it had, and any difference flags the job.
  - name: containers
    from: container
    into: epod_container
    key: [site_id, job_id, container_id]
    replace: { site_id: site_id, job_id: job.job_id }
  - name: products
    from: product
    into: epod_product
    key: [site_id, job_id, container_id, product_code]
    replace: { site_id: site_id, job_id: job.job_id }
  - { from: containers.changes, into: epod_job, key: [site_id, job_id], set: { xfer_flag: "''" } }
  - { from: products.changes, into: epod_job, key: [site_id, job_id], set: { xfer_flag: "''" } }
