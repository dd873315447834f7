# yaml-language-server: $schema=../../schemas/workspace.json
time_zone: Europe/London
endpoints:
  inbox: inbox
