# yaml-language-server: $schema=../../../schemas/report.json
title: Open loads and jobs
description: What is still to be done, and whether TTM has its latest details.
parameters:
  site: { optional: true }

parts:
  - name: loads
    title: Loads
    sql: >-
      select l.site_id, l.load_id, l.vehicle_id, l.driver_id, l.planned_start,
        count(j.job_id) as jobs, count(*) filter (where j.status = 'P') as open_jobs, l.xfer_flag <> '' as sent
      from epod_load l
      left join epod_job j on j.site_id = l.site_id and j.load_id = l.load_id
      where l.status = 'P' and (coalesce(:site, '') = '' or l.site_id = :site)
      group by l.site_id, l.load_id, l.vehicle_id, l.driver_id, l.planned_start, l.xfer_flag
      order by l.site_id, l.load_id
    columns: &labels
      site_id: { label: Site }
      load_id: { label: Load }
  - name: jobs
    title: Jobs
    sql: >-
      select site_id, load_id, sequence, job_id, customer_name, postcode, planned_start, xfer_flag <> '' as sent
      from epod_job
      where status = 'P' and (coalesce(:site, '') = '' or site_id = :site)
      order by site_id, load_id nulls last, sequence, job_id
    columns: *labels
