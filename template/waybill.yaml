# Rows and the ledger go to an embedded DuckDB file. For PostgreSQL, write for example:
#   store: postgres://waybill:${DATABASE_PASSWORD}@localhost/waybill
store: .waybill/store.duckdb
time_zone: UTC
