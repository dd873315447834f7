# yaml-language-server: $schema=../../../schemas/action.json
description: Change an open load's vehicle or driver. One that is left out stays, and an empty one is cleared.
extends: shared/open-load.yaml
parameters:
  vehicle: { optional: true }
  driver: { optional: true }

rules:
  - { check: given.vehicle is not null or given.driver is not null, message: Give a vehicle or a driver }

steps:
  - into: epod_load
    key: { site_id: given.site, load_id: given.load }
    set:
      vehicle_id: nullif(coalesce(given.vehicle, old.vehicle_id), '')
      driver_id: nullif(coalesce(given.driver, old.driver_id), '')
      xfer_flag: "''"
