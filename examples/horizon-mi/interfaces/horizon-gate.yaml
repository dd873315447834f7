# yaml-language-server: $schema=../../../schemas/interface.json
description: Checks each file from the branch counters, and renames it to say whether it may be loaded.
layout: horizon
business_date: TFH.business_date

# Every delivery is checked. Whether it came before is for horizon-mi to say.
identity: none

# Files stay in the folder and their names come round again, so a new one replaces one that has been archived.
receive:
  from: inbox
  match: '*.TP'
  accepted: { rename: '{stem}.TPB', replace: true }
  rejected: { rename: '{stem}.TPX', replace: true }
