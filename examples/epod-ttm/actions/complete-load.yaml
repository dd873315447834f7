# yaml-language-server: $schema=../../../schemas/action.json
description: Complete an open load. Its jobs stay as they are, and no message is sent.
parameters:
  site: text
  load: text

lookups:
  epod_load as load: { site_id: given.site, load_id: given.load }
rules:
  - { check: load.status is not null, message: 'Site {given.site} has no load {given.load}' }
  - { check: load.status = 'P', message: 'Load {given.load} is closed' }

steps:
  - into: epod_load
    key: { site_id: given.site, load_id: given.load }
    set:
      status: "'C'"
      # A blank flag stays blank, so that the TRP which is owed still goes.
      xfer_flag: case when old.xfer_flag = '' then '' else 'N' end
