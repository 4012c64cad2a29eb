load ../helpers

setup_file() {
	"${CC:-cc}" -O2 -pthread -o "$BATS_FILE_TMPDIR/changes" "$ROOT/tests/gate/changes.c"
}

# quieter BASE CAND [OPTION...] compares two kinds of tests/gate/changes.c.
quieter() {
	[[ -e /proc/self/schedstat ]] || skip 'the kernel does not tell the wait for a core'
	run --separate-stderr job-gate --quieter "${@:3}" "$BATS_FILE_TMPDIR/changes $1" "$BATS_FILE_TMPDIR/changes $2"
}

@test "job-gate --quieter takes CPU time where nothing sleeps, says so, and keeps it in the samples" {
	quieter plain plain --threshold 100% --runs 15 --samples runs.tsv
	assert_cells 'metric verdict' 'wall_s|same'
	assert_output --regexp 'measured as CPU time in [0-9]+ of 15 rounds'
	pairs=$(cells pairs)
	run -0 tsv-diff --paired --metrics wall_s --threshold 0% --no-fail runs.tsv
	assert_equal "${pairs:0:50}" "$(cells pairs | cut -c 1-50)"
}

@test "job-gate --quieter still catches a new sleep, lock or cache miss" {
	for kind in sleep lock misses; do
		quieter plain $kind
		assert_cells verdict regression
	done
}

@test "job-gate --quieter keeps to wall time if other threads do most of the work, as a change could lose them" {
	quieter parallel misses --runs 4 --no-fail
	assert_cells rounds 4
	refute_output --partial measured
}

@test "job-gate --quieter leaves out the wait for strangers, but keeps on both sides what own threads may cause" {
	local changes=$BATS_FILE_TMPDIR/changes core stranger
	[[ -e /proc/self/schedstat ]] || skip 'the kernel does not tell the wait for a core'
	core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	taskset -c "$core" timeout 60 sh -c 'while :; do :; done' 3>&- &
	stranger=$!
	run taskset -c "$core" job-gate --quieter --runs 4 --samples runs.tsv "$changes helped" "$changes unhelped"
	kill "$stranger"
	assert_output --partial 'measured without the time spent waiting for a core'
	output=$(<runs.tsv)
	cells 'wall_s thread_s queue_s' |
		awk -F '|' '{ is_less = $1 < $2 + $3 - 0.001; less += is_less; bad += is_less && $1 < 1.1 * $2 } END { exit bad || !less }'
}

@test "job-gate --quieter runs sides in turn if they cannot run at once, but forgives no lone failure" {
	[[ -e /proc/self/schedstat ]] || skip 'the kernel does not tell the wait for a core'
	(($(nproc) > 1)) || skip 'it tells a shared core by the number of cores'
	# shellcheck disable=SC2016  # the job's own variables
	work='i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done
		while read -r key value; do [ "$key" != Cpus_allowed_list: ] || cores=$value; done </proc/self/status
		case $cores in *[,-]*) exit 0 ;; esac'
	run job-gate --quieter --runs 20 "$work; echo >>shared; exit 1" "$work"
	assert_cells rounds 20
	assert_equal "$(wc -l <shared)" 2
	run -1 job-gate --quieter --runs 20 "$work" "$work; [ -e once ] || { : >once; exit 1; }"
	assert_cells verdict failed
}

# filtered COMMAND gates a harness in which BenchmarkB alone is noisy, and logs how it is run.
filtered() {
	cat >harness <<-'END'
		#!/bin/sh
		echo "$*${BENCHMARK_FILTER:-}" >>asked
		echo "pkg: x"
		case $*${BENCHMARK_FILTER:-} in *BenchmarkB*) [ -z "${DEAF:-}" ] || exit 0 ;; *) echo 'BenchmarkA-2 9 5 ns/op' ;; esac
		echo "BenchmarkB-2 9 $((1000 + $(wc -l <asked) * 3)) ns/op"
	END
	chmod +x harness
	rm -f asked
	run -0 job-gate --quieter "$1" "$1"
	assert_cells 'verdict rounds' 'same|3' 'same|6'
}

@test "job-gate --quieter has a harness run only its undecided benchmarks" {
	filtered "./harness -bench . -count 1"
	assert_equal "$(uniq -c asked | xargs)" '6 -bench . -count 1 6 -bench ^(BenchmarkB)$ -count 1'
	filtered "./harness x.dll --filter '*' --job short"
	assert_equal "$(tail -n 1 asked)" 'x.dll --filter *x.BenchmarkB* --job short'
	filtered "./harness"
	assert_equal "$(tail -n 1 asked)" '^(x\.BenchmarkB)$'
	filtered "./harness 'a -bench b' -bench A/part"
	assert_regex "$(tail -n 1 asked)" '^a -bench b -bench A/part'
}

@test "job-gate --quieter does without a filter that loses benchmarks" {
	DEAF=1 filtered './harness -bench=.'
	assert_equal "$(uniq -c asked | xargs)" '6 -bench=. 2 -bench=^(BenchmarkB)$ 6 -bench=.'
}
