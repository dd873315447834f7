# yaml-language-server: $schema=../../schemas/workspace.json
time_zone: UTC
endpoints:
  inbox: inbox
