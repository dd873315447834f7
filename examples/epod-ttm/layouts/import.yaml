# yaml-language-server: $schema=../../../schemas/layout.json
description: A site's loads and jobs. Only the ids are mandatory.
format: xml
name_style: upper
defaults:
  all: { optional: true }

records:
  site:
    path: EPOD_IMPORT
    fields:
      - { name: site_id, optional: false }
      - { record: load }
      - { record: job }
  load:
    - { name: load_id, optional: false }
    - { name: vehicle_id }
    - { name: driver_id }
    - { name: planned_start, type: timestamp }
    - { record: job }
  job:
    - { name: job_id, optional: false }
    - { name: job_code }
    - { name: job_type }
    - { name: customer_name }
    - { name: address }
    - { name: postcode }
    - { name: planned_start, type: timestamp }
    - { record: container }
  container:
    - { name: container_id, optional: false }
    - { name: description }
    - { record: product }
  product:
    - { name: product_code, optional: false }
    - { name: description }
    - { name: quantity, type: integer, sign: none }
