#!/usr/bin/env bash
source "$(dirname "$0")/install.sh"
need_postgresql
has pgloader || install_debian pgloader
has curl || install_debian curl
exec node bench/run.mjs "$@"
