# yaml-language-server: $schema=../../../schemas/action.json
description: Change an open job's address or postcode. One that is left out stays, and an empty one is cleared.
extends: shared/open-job.yaml
parameters:
  address: { optional: true }
  postcode: { optional: true }

rules:
  - { check: given.address is not null or given.postcode is not null, message: Give an address or a postcode }

steps:
  - into: epod_job
    key: { site_id: given.site, job_id: given.job }
    set:
      address: nullif(coalesce(given.address, old.address), '')
      postcode: nullif(coalesce(given.postcode, old.postcode), '')
      xfer_flag: "''"
