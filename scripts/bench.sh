#!/usr/bin/env bash
source "$(dirname "$0")/install.sh"
need_postgresql
exec node bench/run.mjs "$@"
