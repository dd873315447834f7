# yaml-language-server: $schema=../../../../schemas/action.json
# What every action on a load starts with.
parameters:
  site: text
  load: text
lookups:
  epod_load as load: { site_id: given.site, load_id: given.load }
rules:
  - { check: load.status is not null, message: 'Site {given.site} has no load {given.load}' }
  - { check: load.status = 'P', message: 'Load {given.load} is closed' }
