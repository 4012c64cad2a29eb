# For tests that watch processes. Those that must end write their ids to the file `pids`.

has_lines() {
	(($(wc -l <"$2") >= $1))
}

all_gone() {
	local pid
	while read -r pid; do
		[[ ! -e /proc/$pid ]] || return
	done <pids
}

assert_all_gone() {
	has_lines 1 pids || fail "no process had started"
	all_gone || fail "left running: one of $(xargs <pids)"
}

# assert_ends_with STATUS waits for the latest background command.
assert_ends_with() {
	local ended=0
	wait $! || ended=$?
	assert_equal "$ended" "$1"
}

# patiently CHECK... is for a job that must get somewhere before its time limit, which is $limit.
# That grows until the check holds, so a quick machine is done soon and a slow one does not fail.
# shellcheck disable=SC2034  # the check reads it
patiently() {
	local limit
	for limit in 0.15 0.6 2.5; do
		"$@" >/dev/null 2>&1 &
		wait $! && return
	done
	limit=15
	"$@"
}
