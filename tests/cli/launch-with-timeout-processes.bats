# Whatever a job does, and whatever happens to the launcher, nothing is left running.
# shellcheck disable=SC2154  # bats sets stderr
load ../helpers
load ../processes

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	# Relative paths keep working for a user who may not enter the folders above.
	chmod 777 .
	cp "$BUILD/bin/launch-with-timeout" launcher
	install -m 666 /dev/null pids
	printf '#!/bin/sh\necho $$ >>pids\nexec sleep 60\n' >linger
	chmod 755 linger launcher
	unprivileged=()
	((EUID != 0)) || unprivileged=(setpriv --reuid 65534 --regid 65534 --clear-groups)
}

# ends_as STATUS SCRIPT runs it alone and under -j, as we are and without privileges. Each run
# writes to a pipe, so a process that kept the pipe open would hang the test.
ends_as() {
	patiently all_end_as "$@"
	assert_all_gone
}

all_end_as() {
	local options=(-q -k 0.1 "$limit") runs=() before
	before=$(wc -l <pids)
	printf 'n\tcommand\n1\t%s\n2\t%s\n' "$2" "$2" >jobs.tsv
	./launcher "${options[@]}" sh -c "$2" 2>&1 | cat >1.out &
	runs+=($!)
	./launcher -j 2 "${options[@]}" <jobs.tsv 2>&1 | cat >2.out &
	runs+=($!)
	"${unprivileged[@]}" ./launcher "${options[@]}" sh -c "$2" 2>&1 | cat >3.out &
	runs+=($!)
	"${unprivileged[@]}" ./launcher -j 2 "${options[@]}" <jobs.tsv 2>&1 | cat >4.out
	wait "${runs[@]}" || true
	assert_equal "$(tail -qn +2 ./?.out | cut -f 2 | xargs)" "$1 $1 $1 $1 $1 $1"
	has_lines $((before + 6)) pids
}

@test "a child that ignores TERM is killed" {
	ends_as timeout "trap '' TERM; ./linger"
}

@test "a grandchild that ignores TERM is killed" {
	ends_as timeout "(trap '' TERM; ./linger) & wait"
}

@test "a process that forks twice and starts its own session is killed" {
	ends_as timeout "(setsid sh -c \"trap '' TERM; ./linger &\" &); ./linger"
}

@test "a grandchild that holds stdout after the job has ended is stopped" {
	ends_as pass 'setsid ./linger & until grep -qx $! pids; do sleep 0.01; done'
	run -0 cat 1.out
	assert_cells message 'stopped 1 process left running'
}

@test "a stopped child is woken, so that TERM ends it" {
	ends_as timeout 'echo $$ >>pids; kill -STOP $$'
	run -0 cat 1.out
	assert_cells signal 15
	assert_output --partial '"sh": stopped'
}

@test "a job that keeps forking is killed" {
	ends_as timeout "trap '' TERM; while :; do setsid ./linger & sleep 0.05; done"
}

@test "a job that reads /dev/tty fails at once" {
	run -1 script -qec './launcher -q 30 cat /dev/tty >row.tsv' /dev/null
	run -0 cat row.tsv
	assert_cells 'status exit_code' 'fail|1'
}

@test "under --results a command may still read and write the terminal that it is given" {
	run -0 script -qec './launcher --results row.tsv 30 sh -c "test -t 1 && sed s/y/ai/\;q"' /dev/null <<<typed
	assert_output --partial taiped
}

@test "jobs end when the launcher's whole group gets KILL" {
	setsid ./launcher -q 60 sh -c 'setsid ./linger & ./linger' >row.tsv &
	await has_lines 2 pids
	kill -KILL -- "-$!"
	await all_gone
}

@test "a job that signals its own group harms no other" {
	run -1 ./launcher -q -j 2 30 < <(table command 'kill -KILL 0' 'sleep 0.1')
	assert_cells 'status signal' 'fail|9' 'pass|'
}

@test "a job's leftovers are stopped without harm to the jobs beside it" {
	run -0 ./launcher -q -j 2 30 < <(table command 'until [ -e over ]; do sleep 0.01; done' './linger & true' 'touch over')
	assert_cells 'status message' 'pass|' 'pass|stopped 1 process left running' 'pass|'
}

# signalled SIGNAL [PREFIX...] signals a launcher that has finished one job and is running two.
signalled() {
	local stubborn="trap '' INT TERM HUP; setsid ./linger & ./linger" launcher
	: >pids
	table 'n|command' '1|true' "2|$stubborn" "3|$stubborn" '4|touch late' >jobs.tsv
	"${@:2}" ./launcher -q -j 2 -k 0.1 60 <jobs.tsv >rows.tsv 2>errors &
	launcher=$!
	await has_lines 4 pids
	await has_lines 2 rows.tsv
	kill "-$1" "$launcher"
	status=0
	wait "$launcher" || status=$?
	output=$(grep -v '^\\! ' rows.tsv)
	[[ ! -e late ]]
}

assert_interrupted_by() {
	assert_all_gone
	assert_equal "$status" $((128 + $(kill -l "$1")))
	assert_cells 'n status message' '1|pass|' "2|error|interrupted by SIG$1" \
		"3|error|interrupted by SIG$1"
	assert_regex "$(tail -n 1 rows.tsv)" "^\\\\! launch-with-timeout: .* SIG$1"
}

@test "on INT or TERM the jobs end, finished rows are kept, and the run is a failure" {
	for signal in INT TERM; do
		signalled "$signal"
		assert_interrupted_by "$signal"
		signalled "$signal" "${unprivileged[@]}"
		assert_interrupted_by "$signal"
	done
}

@test "when the launcher gets KILL the jobs still end" {
	signalled KILL
	await all_gone
	assert_cells 'n status' '1|pass'
	signalled KILL "${unprivileged[@]}"
	await all_gone
}

@test "a lone command ends with its launcher" {
	for signal in INT TERM KILL; do
		: >pids
		./launcher -q -k 0.1 60 sh -c 'setsid ./linger & ./linger' >row.tsv 2>errors &
		await has_lines 2 pids
		kill "-$signal" $!
		assert_ends_with $((128 + $(kill -l "$signal")))
		await all_gone
	done
}

@test "the job gets the signal that the launcher got" {
	./launcher -q 60 sh -c "trap 'echo got HUP; exit' HUP; ./linger & wait" >row.tsv 2>errors &
	await has_lines 1 pids
	kill -HUP $!
	assert_ends_with 129
	grep -q 'got HUP\\n' row.tsv
}

@test "when a supervisor is killed its job ends, and the run is a failure" {
	# shellcheck disable=SC2016
	table command 'setsid ./linger & until [ -s pids ]; do sleep 0.01; done; kill -KILL $PPID' >jobs.tsv
	pipeline './launcher -q 60 <jobs.tsv'
	assert_trouble "stdin:2: the job's supervisor has gone"
	assert_all_gone
}

@test "timeouts fire and rows flow while the stream of jobs stalls" {
	mkfifo feed
	./launcher -q 60 <feed >rows.tsv &
	exec {feed}>feed
	printf 'command\ttimeout\nsleep 60\t0.05\ntr' >&"$feed"
	await has_lines 2 rows.tsv
	printf 'ue\t\n' >&"$feed"
	exec {feed}>&-
	assert_ends_with 1
	run -0 cat rows.tsv
	assert_cells status timeout pass
}

@test "TERM ends a launcher whose stream of jobs has stalled" {
	mkfifo feed
	./launcher -q 60 <feed >rows.tsv 2>errors &
	exec {feed}>feed
	table command ./linger >&"$feed"
	await has_lines 1 pids
	kill $!
	assert_ends_with 143
	exec {feed}>&-
	assert_all_gone
}

@test "a failure line among the jobs is passed on after the rows of those before it" {
	table 'command|timeout' 'sleep 60|0.1' 'true|' '\! job-matrix: it broke' 'touch late|' >jobs.tsv
	pipeline './launcher -q -j 2 60 <jobs.tsv'
	assert_failure 2
	assert_equal "$(cut -f 1 <<<"$output" | paste -sd ,)" 'status,timeout,pass,\! job-matrix: it broke'
	[[ ! -e late ]]
}

@test "timeouts fire while nothing reads the rows" {
	mkfifo rows
	table 'command|timeout' 'seq 20000|' 'sleep 60|0.3' 'seq 20000|' 'seq 20000|' >jobs.tsv
	./launcher -q --dir out -j 2 60 <jobs.tsv >rows &
	exec {reader}<rows
	await test -e out/2/dump.txt
	run -0 cat <&"$reader"
	assert_cells status pass timeout pass pass
}

@test "the timeout fires while nothing reads a lone command's output" {
	mkfifo out
	./launcher -q --results row.tsv 0.3 yes >out &
	exec {reader}<out
	assert_ends_with 124
	exec {reader}<&-
}

@test "a closed pipe ends the launcher quietly, and its jobs" {
	table command 'until [ -s pids ] && [ -e closed ]; do sleep 0.01; done' ./linger >jobs.tsv
	pipeline './launcher -q -j 2 60 <jobs.tsv | { read -r _; exec <&-; touch closed; }'
	assert_equal "$stderr" ''
	await all_gone
}

@test "a log that cannot be written is an error, and ends the job" {
	pipeline "ulimit -f 8; ./launcher -q --dir out 60 sh -c 'echo \$\$ >pids; exec yes'"
	assert_failure 125
	assert_cells 'status message' 'error|cannot write stdout.log: File too large'
	assert_all_gone
}

@test "a job that was cut short, as its writer got KILL, is never run" {
	# One row fills the pipe, so the writer is in the middle of it for as long as nothing reads.
	printf 'command\ntouch ran #%03000000d\n' 0 >jobs.tsv
	run --separate-stderr sh -c '{ tsv-where --columns command <jobs.tsv & echo $! >pids; } |
		{ until [ -s pids ] && grep -qs pipe_w "/proc/$(cat pids)"/task/*/wchan; do sleep 0.01; done
		kill -KILL "$(cat pids)"; ./launcher -q 60; }'
	assert_failure 2
	assert_equal "${#lines[@]}" 2
	[[ ! -e ran ]]
}

@test "a launcher that is stopped behind a full pipe does not pass for a finished one" {
	local signal
	{ echo command && yes 'seq 9000' | head -n 100; } >jobs.tsv
	for signal in TERM KILL; do
		rm -f pids
		run --separate-stderr sh -c '{ ./launcher -q 60 <jobs.tsv & echo $! >pids; } |
			{ until [ -s pids ] && grep -qs pipe_w "/proc/$(cat pids)"/task/*/wchan; do sleep 0.01; done
			kill "-$0" "$(cat pids)"; tsv-where --columns status,message; }' "$signal"
		assert_failure 2
	done
}
