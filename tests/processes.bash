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
