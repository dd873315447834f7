#!/usr/bin/env bash
# Installs the last commit from `npm pack` and from a git URL, outside the checkout, and uses it as a user would.
# Each argument is a Node: the folder that holds its `node`, or a major version to fetch from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- 20 22 24
unset WAYBILL_STORE

place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
git clone --quiet --no-hardlinks . "$place/repository"
cp test/install/program.mts "$place"

# Root can write inside an installed package, which would hide a fault.
as_user=()
if [ "$(id -u)" -eq 0 ]; then
  as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups env "HOME=$place")
  export npm_config_registry=$(npm config get registry)
  chown -R nobody "$place"
fi

folder_of() {
  if [ -x "$1/node" ]; then (cd "$1" && pwd); return; fi
  if [[ ! $1 =~ ^[0-9]+$ ]]; then echo "$1 is neither a version nor a folder that holds node" >&2; return 2; fi
  micromamba create --yes --quiet --prefix "$place/node$1" --override-channels --channel conda-forge "nodejs=$1" >&2 || return
  echo "$place/node$1/bin"
}

pack() {
  git clone --quiet repository packing
  cd packing
  npm ci --ignore-scripts
  npm pack --pack-destination ..
}

use() {
  cd "$(mktemp -d "$PWD/project.XXXXXX")"
  echo '{ "private": true, "type": "module" }' >package.json
  npm install "$1" typescript@7 @types/node@20
  chmod -R a-w node_modules/waybill
  trap 'chmod -R u+w node_modules/waybill' EXIT
  PATH=$PWD/node_modules/.bin:$PATH
  waybill init workspace
  waybill -C workspace types payments --out payments.ts
  cp ../program.mts .
  tsc --strict --module nodenext --types node program.mts
  node program.mjs
  waybill demo --exit
}

failed=0
step() {
  local title=$1 bin=$2
  shift 2
  if (cd "$place" && PATH=$bin:$PATH "${as_user[@]}" bash -euxc "$(declare -f "$1"); \"\$@\"" - "$@") >"$place/log" 2>&1; then
    echo "passed  $title"
  else
    echo "FAILED  $title"
    tail -n 40 "$place/log"
    failed=1
  fi
}

export npm_config_audit=false npm_config_fund=false
step 'npm pack' "$(dirname "$(command -v node)")" pack
[ $failed -eq 0 ]
for wanted in "$@"; do
  bin=$(folder_of "$wanted")
  step "Node $("$bin/node" --version), from the tarball" "$bin" use "$place"/waybill-*.tgz
  step "Node $("$bin/node" --version), from git" "$bin" use "git+file://$place/repository"
done
exit $failed
