create index on polfs_transaction (trading_date);
