"""Polars with the types of bench/layouts/postings.yaml: python polars_csv.py FILE

Counting every column makes it convert every cell.
"""
import sys

import polars as pl

schema = {
    "id": pl.Int64,
    "booked": pl.Date,
    "time": pl.Time,
    "branch": pl.String,
    "account": pl.String,
    "narrative": pl.String,
    "currency": pl.String,
    "amount": pl.Decimal(13, 2),
    "balance": pl.Decimal(15, 4),
    "quantity": pl.Int64,
    "reversal": pl.Boolean,
}
total = pl.scan_csv(sys.argv[1], schema=schema).select(pl.col("amount").sum().alias("total"), pl.all().count())
print(*total.collect(engine="streaming").row(0)[:2])
