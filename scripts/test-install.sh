#!/usr/bin/env bash
# Installs the last commit outside the checkout, as an ordinary user, and uses it. Arguments, in any order:
#   a Node     a major version to fetch from conda-forge, or the folder that holds its `node` (20, 22 and 24)
#   a source   tarball, git, global-tarball or global-git (all four)
#   --no-demo  leaves out `waybill demo`, which takes the longest
set -euo pipefail
trap 'echo "test-install: \`$BASH_COMMAND\` failed at line $LINENO" >&2' ERR

nodes=() sources=()
export with_demo=yes
for word in "$@"; do
  if [[ $word =~ ^(global-)?(tarball|git)$ ]]; then sources+=("$word")
  elif [ "$word" = --no-demo ]; then with_demo=
  elif [ -x "$word/node" ]; then nodes+=("$(cd "$word" && pwd)")
  elif [[ $word =~ ^[0-9]+$ ]]; then nodes+=("$word")
  else
    echo "$word is not a version of Node, a folder that holds node, a source or --no-demo" >&2
    exit 2
  fi
done
[ ${#nodes[@]} -gt 0 ] || nodes=(20 22 24)
[ ${#sources[@]} -gt 0 ] || sources=(tarball git global-tarball global-git)

cd "$(dirname "$0")/.."
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
git clone --quiet --no-hardlinks . "$place/repository"
cp test/install/program.mts "$place"

# `npm run` exports the caller's cache, settings file and log level, which another user could not use.
registry=$(npm config get registry)
unset WAYBILL_STORE "${!npm_@}"
export npm_config_registry=$registry npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true

# Root can write inside an installed package, which would hide a fault.
as_user=(env)
if [ "$(id -u)" -eq 0 ]; then
  as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups env "HOME=$place")
  chown -R nobody "$place"
fi
# Nothing of the checkout's may stand in for what the package lacks.
path=$(tr : '\n' <<<"$PATH" | grep -v node_modules | paste -sd:)

pack() {
  git clone --quiet repository packing
  cd packing
  # As the README has it. Unless it is silent, npm prints more than the name.
  mv "$(npm pack --silent)" ..
}

into_project() {
  echo '{ "private": true, "type": "module" }' >package.json
  npm install "$1" typescript@7 @types/node@20
  chmod -R a-w node_modules/waybill
  PATH=$PWD/node_modules/.bin:$PATH
  waybill init workspace
  waybill -C workspace types payments --out payments.ts
  cp ../program.mts .
  tsc --strict --module nodenext --types node program.mts
  node program.mjs
}

globally() {
  npm install --global --prefix "$PWD/prefix" "$@"
  chmod -R a-w prefix
  PATH=$PWD/prefix/bin:$PATH
  waybill init workspace
  waybill -C workspace test
}

use() {
  local tarball=("$PWD"/waybill-*.tgz) url=git+file://$PWD/repository
  project=$(mktemp -d "$PWD/project.XXXXXX")
  trap 'chmod -R u+w "$project" && rm -rf "$project"' EXIT
  cd "$project"
  case $1 in
    tarball) into_project "$tarball" ;;
    git) into_project "$url" ;;
    global-tarball) globally "$tarball" ;;
    global-git) globally --install-links "$url" ;;
  esac
  if [ -n "$with_demo" ]; then waybill demo --exit; fi
}

failed=0
step() {
  local title=$1 bin=$2 status=0 script
  shift 2
  script="$(declare -f pack into_project globally use); \"\$@\""
  (cd "$place" && "${as_user[@]}" "PATH=$bin:$path" bash -euxc "$script" - "$@") >"$place/log" 2>&1 || status=$?
  if [ $status -eq 0 ]; then
    echo "passed  $title"
  else
    echo "FAILED  $title, with status $status. Its last commands and output:"
    tail -n 60 "$place/log" | sed 's/^/        /'
    failed=1
  fi
}

if [[ ${sources[*]} == *tarball* ]]; then
  step 'npm pack' "$(dirname "$(command -v node)")" pack
  [ $failed -eq 0 ] || exit 1
fi
for bin in "${nodes[@]}"; do
  if [[ $bin != /* ]]; then
    micromamba create --yes --quiet --always-copy --prefix "$place/node$bin" --override-channels --channel conda-forge "nodejs=$bin"
    bin=$place/node$bin/bin
  fi
  version=$("$bin/node" --version)
  # A Node that this user cannot reach would be passed over on PATH, and another tested in its name.
  "${as_user[@]}" "$bin/node" --version >/dev/null
  for source in "${sources[@]}"; do step "Node $version, $source" "$bin" use "$source"; done
done
exit $failed
