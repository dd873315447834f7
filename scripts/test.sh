#!/usr/bin/env bash
# Every check and test. With arguments, only the test files that they name.
source "$(dirname "$0")/install.sh"

missing=()
has_postgresql || missing+=(postgresql)
has chromium-headless-shell || has chromium || missing+=(chromium-headless-shell)
has xmllint || missing+=(libxml2-utils)
has gpg || missing+=(gnupg)
has gpg-agent || missing+=(gpg-agent)
has zip || missing+=(zip)
has unzip || missing+=(unzip)
has openssl || missing+=(openssl)
has strace || missing+=(strace)
has ps || missing+=(procps)
has ssh-keygen || missing+=(openssh-client)
has sshd || missing+=(openssh-server)
has vsftpd || missing+=(vsftpd)
/usr/bin/python3 -c 'import pyftpdlib' 2>/dev/null || missing+=(python3-pyftpdlib)
compgen -G '/usr/lib/*/libnss_wrapper.so' >/dev/null || compgen -G '/usr/lib*/libnss_wrapper.so' >/dev/null ||
  missing+=(libnss-wrapper)
[ ${#missing[@]} -eq 0 ] || install_debian "${missing[@]}"

if ! has minio && [ ! -x .cache/minio/bin/minio ]; then
  if ! has micromamba; then
    echo "The tests need MinIO. Put minio on PATH, or install micromamba, which fetches it from conda-forge." >&2
    exit 1
  fi
  echo "Installing MinIO into .cache/minio"
  micromamba create --yes --quiet --prefix "$PWD/.cache/minio" --override-channels --channel conda-forge minio-server
fi

# The tests leave the user's own cache of compiled contracts alone.
export WAYBILL_CACHE=$PWD/.cache/contracts

passed=0
failed=0
check() {
  echo "> $*"
  if "$@"; then passed=$((passed + 1)); else failed=$((failed + 1)); fi
}

if [ $# -eq 0 ]; then
  check npx biome check --error-on-warnings .
  check npx tsc
  check npx tsc -p src/console
  check npx knip --no-progress
  check node scripts/generate.mjs --check
  public_formats=${WAYBILL_PUBLIC_FORMATS:-../shared/formats}
  if [ -d "$public_formats" ]; then
    check npm run --silent formats
  else
    echo "> NOT RUN: npm run formats, since there are no public files at $public_formats"
  fi
fi

results=$(mktemp)
trap 'rm -f "$results"' EXIT
vitest_status=0
npx vitest run --reporter=default --reporter=json --outputFile.json="$results" "$@" || vitest_status=$?
# The counts come first, and then a line for each skipped test.
{ read -r tests_passed tests_failed; cat; } < <(
  node -e 'const { numPassedTests = 0, numFailedTests = 0, testResults = [] } = JSON.parse(fs.readFileSync(0, "utf8") || "{}");
    console.log(`${numPassedTests} ${numFailedTests}`);
    for (const { status, fullName } of testResults.flatMap((file) => file.assertionResults))
      if (status === "skipped") console.log(`> NOT RUN: ${fullName}`)' <"$results"
)
# A test file that cannot be loaded fails the run with no test to its name.
if [ "$vitest_status" -ne 0 ] && [ "$tests_failed" -eq 0 ]; then tests_failed=1; fi

if [ -z "${WAYBILL_FULL_TESTS:-}" ]; then
  echo "> NOT RUN on DuckDB, but by npm run test:full:" $(grep -rl --include='*.test.ts' quickStores test | sort)
fi
echo "$((passed + tests_passed)) passed, $((failed + tests_failed)) failed"
[ $((failed + tests_failed)) -eq 0 ]
