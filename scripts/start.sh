#!/usr/bin/env bash
# The demo. With no terminal there is nobody to press Ctrl-C, so it prints its summary and ends.
source "$(dirname "$0")/install.sh"

[ -t 0 ] && [ -t 1 ] || set -- --exit "$@"
exec node dist/main.cjs demo "$@"
