# yaml-language-server: $schema=../../../schemas/action.json
description: Record that a driver has started an open job.
extends: shared/open-job.yaml
parameters:
  latitude: { type: decimal, scale: 7, min: -90, max: 90, optional: true }
  longitude: { type: decimal, scale: 7, min: -180, max: 180, optional: true }

rules:
  - check: (given.latitude is null) = (given.longitude is null)
    message: A position needs both its latitude and its longitude

steps:
  - into: epod_user_audit
    fields: [latitude, longitude]
    set:
      site_id: given.site
      load_id: job.load_id
      job_id: given.job
      message_type: "'JOB_LOCK_REQUEST'"
      created_at: act.time
      xfer_flag: "'N'"
