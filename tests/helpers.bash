# Loaded by every bats file. Each test runs in an empty folder, with the built programs on PATH.
# shellcheck disable=SC2034,SC2154  # bats and the tests share these variables

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
BUILD=${PERFPIPE_BUILD:-$ROOT/build}
DATA=$ROOT/tests/data
SAMPLES=$DATA/samples
PATH=$BUILD/bin:$PATH

# shellcheck source=tests/await.bash
source "$ROOT/tests/await.bash"

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# table 'a|b' '1|2' writes those lines with tabs for the bars.
table() {
	printf '%s\n' "$@" | tr '|' '\t'
}

# pipeline SCRIPT runs it as a Makefile would, without pipefail. Sets status, output and stderr.
pipeline() {
	run --separate-stderr sh -c "$1"
}

# assert_table 'a|b' '1|2' checks the whole of stdout.
assert_table() {
	assert_output "$(table "$@")"
}

# cells NAME... prints those columns of each row in $output, joined by bars.
cells() {
	awk -F '\t' -v names="$*" '
		NR == 1 { for (i = 1; i <= NF; i++) place[$i] = i; count = split(names, wanted, " "); next }
		{
			for (i = 1; i <= count; i++)
				printf "%s%s", wanted[i] in place ? $place[wanted[i]] : "(no " wanted[i] ")",
					i < count ? "|" : "\n"
		}' <<<"$output"
}

# assert_cells 'NAME...' 'ROW'... checks those columns of every row.
assert_cells() {
	assert_equal "$(cells "$1")" "$(printf '%s\n' "${@:2}")"
}

assert_stderr_has() {
	[[ $stderr == *"$1"* ]] || fail "stderr lacks '$1': $stderr"
}

# assert_trouble TEXT checks for exit 2, and TEXT both on stderr and in a closing failure line.
assert_trouble() {
	assert_failure 2
	assert_stderr_has "$1"
	[[ ${lines[-1]} == '\! '*"$1"* ]] || fail "no failure line with '$1': $output"
}

# lacking REASON skips the test. CI skips nothing, so there it fails.
lacking() {
	[[ -z ${CI:-} ]] || fail "$1" || return
	skip "$1"
}

# need PROGRAM... is for live tests.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null || lacking "$program is not installed"
	done
}

# dotnet_program NAME builds tests/dotnet/NAME if it has changed, and prints the path of its dll.
dotnet_program() {
	"$ROOT/tests/dotnet/build" "$1"
}
