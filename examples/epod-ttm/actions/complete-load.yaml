# yaml-language-server: $schema=../../../schemas/action.json
description: Complete an open load. Its jobs stay as they are, and no message is sent.
extends: shared/open-load.yaml

steps:
  - into: epod_load
    key: { site_id: given.site, load_id: given.load }
    set:
      status: "'C'"
      # A blank flag stays blank, so that the TRP which is owed still goes.
      xfer_flag: case when old.xfer_flag = '' then '' else 'N' end
