create table branch (fad text primary key);

create table cash_account_line (
  line text primary key,
  description text not null,
  category text not null,
  last_date date
);

create table payment_item (
  item_id integer primary key,
  line text not null,
  description text,
  last_date date
);

create table polfs_transaction (
  trading_date date not null,
  branch text not null,
  item_id integer not null,
  amount numeric(18, 2) not null
);
