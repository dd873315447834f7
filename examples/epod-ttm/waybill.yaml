# yaml-language-server: $schema=../../schemas/workspace.json
time_zone: UTC
endpoints:
  inbox: inbox
  outbox: { url: outbox, temporary: '{stem}.TMP', keeps_temporary_files: true }
