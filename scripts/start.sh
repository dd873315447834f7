#!/usr/bin/env bash
# A day of the Horizon example, from nothing to a report. The one argument is the number of transactions.
source "$(dirname "$0")/install.sh"

records=${1:-1000000}
workspace=.cache/horizon-mi
main=$PWD/dist/main.cjs
# The tour loads made-up rows, which must never reach a store that the user has set.
unset WAYBILL_STORE

waybill() { node "$main" "$@"; }
say() { printf '\n# %s\n' "$1"; }
show() {
  printf '$ %s\n' "$1"
  eval "$1"
}

rm -rf "$workspace"
say 'Make a workspace from the example, and a day of files from the branch counters.'
show "waybill init $workspace --example horizon-mi >/dev/null"
show "cd $workspace"
show "node generate.mjs --out inbox --records $records"

say 'Check every field, the structure and every total. This needs no database.'
show 'waybill check horizon-mi inbox/* | tail -n 4'

say 'Spoil a copy of one file, with a day that does not exist and an amount that is a penny out.'
mkdir spoilt
sed -e '3s/20020402/20020230/' -e '10s/+2.70/+2.71/' samples/W_093095.TPB >spoilt/W_093095.TPB
show 'waybill check horizon-mi spoilt/W_093095.TPB' || [ $? -eq 1 ]

say 'Load the day. Each file is archived, and its rows commit together with its ledger entry.'
show 'waybill load horizon-mi inbox/* | tail -n 4'

say 'The count and the amount are those that the generator printed.'
show "waybill sql 'select count(*) as transactions, sum(amount) as amount from mi_transaction'"

say 'The best outlets of the day.'
show "waybill sql 'select org_unit, sum(transactions) as transactions, sum(amount) as sales
    from mi_sales group by org_unit order by sales desc limit 5'"

say 'The same bytes are never loaded twice.'
show 'waybill load horizon-mi inbox/W_060001.TPB'

say "The workspace is in $workspace. Try: npx waybill -C $workspace files"
