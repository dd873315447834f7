# yaml-language-server: $schema=../../../schemas/action.json
description: Complete an open job.
extends: shared/open-job.yaml

steps:
  - into: epod_job
    key: { site_id: given.site, job_id: given.job }
    set:
      status: "'C'"
      actual_end: act.time
      # A blank flag stays blank, so that the TRP or ORD which is owed goes first.
      xfer_flag: case when old.xfer_flag = '' then '' else 'N' end
