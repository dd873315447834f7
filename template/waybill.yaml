# Rows and the ledger go to an embedded DuckDB file. For PostgreSQL, write for example:
#   store: postgres://waybill:${DATABASE_PASSWORD}@localhost/waybill
store: .waybill/store.duckdb
time_zone: UTC
endpoints:
  # A folder, or a URL such as sftp://waybill@partner.example/outbound
  inbox: inbox
