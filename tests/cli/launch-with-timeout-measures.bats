# What a job is given before it is timed, and what is measured of it.
# shellcheck disable=SC2016,SC2154  # the commands are for the jobs' shells; bats sets stderr
load ../helpers

launch() {
	run "-$1" --separate-stderr launch-with-timeout -q "${@:2}"
}

# holds 'COLUMN...' CONDITION checks every row with awk, where $1 is the first of those columns.
holds() {
	cells "$1" | awk -F '|' "!($2) { bad = 1 } END { exit bad || !NR }" || fail "not $2: $(cells "$1")"
}

@test "the sample suite fails when its gzip does" {
	launch 1 30 < <(job-matrix --iterations 1 --set env.LEVEL=--no-such-level "$SAMPLES/suite.yaml")
	assert_cells status fail fail fail fail
}

@test "setup runs first, in the job's folder, and leaves no trace in the row" {
	mkdir here
	launch 0 --dir out --forbid noise --count cpu 60 < <(table 'command|cwd|env.A|setup' \
		'cat made|here|1|echo noise; echo $A >made; dd if=/dev/zero of=/dev/null bs=30000000 count=1')
	assert_cells 'status stdout dir' 'pass|1\n|out/1'
	holds max_rss_bytes '$1 < 30000000'
	assert_equal "$(<out/1/stdout.log)" 1
}

@test "a setup that fails or hangs is an error, and the job does not run" {
	launch 1 --tolerate . 10 < <(table 'command|setup|timeout' 'touch ran|echo why >&2; exit 3|' \
		'touch ran|sleep 60|0.1')
	assert_cells 'status message wall_s stderr' 'error|setup exited with status 3||why\n' \
		'error|setup timed out after 0.1 s||'
	launch 125 --setup false 10 touch ran
	[[ ! -e ran ]]
}

@test "cpus keeps a job and its children on those CPUs" {
	local cpu
	cpu=$(awk -F '[\t,-]' '/^Cpus_allowed_list/ { print $NF }' /proc/self/status)
	launch 1 10 < <(table 'command|cpus' "grep Cpus_allowed_list /proc/self/status; true|$cpu" \
		"true|$cpu,1023" 'true|3-1' 'true|1-')
	assert_cells 'status stdout' "pass|Cpus_allowed_list:\\t$cpu\\n" 'error|' 'error|' 'error|'
	assert_line -n 2 --partial 'names a CPU that cannot be used here'
	assert_line -n 3 --partial '"3-1" is not a list of CPUs'
	pipeline 'job-matrix --variant a=true --set cpus=all'
	assert_trouble '"all" is not a list of CPUs'
}

@test "a setting among the labels is refused, but its name may be a label's value" {
	for name in setup cpus pipefail; do
		run --separate-stderr launch-with-timeout 10 < <(table "$name|command" '1|true')
		assert_trouble "column \"$name\" is a setting, not a label"
	done
	launch 0 10 < <(table 'build|service|command' 'debug|web|true')
	assert_cells 'build service status' 'debug|web|pass'
	launch 0 10 < <(printf 'benchmarks: {setup: "true"}\nconfigs: {cpus: {}}\n' | job-matrix --iterations 1)
	assert_cells 'benchmark config status' 'setup|cpus|pass'
}

@test "user_s is the job's own work, sys_s the kernel's, and cpu_s their sum" {
	launch 0 --count cpu 60 awk 'BEGIN { for (i = 0; i < 5e6; i++); }'
	holds 'user_s sys_s cpu_s' '$1 > 2 * $2 && ($1 + $2 - $3) ^ 2 < 1e-11'
	launch 0 --count cpu 60 dd if=/dev/urandom of=/dev/null bs=1M count=40
	holds 'user_s sys_s cpu_s' '$2 > 2 * $1 && ($1 + $2 - $3) ^ 2 < 1e-11'
}

@test "thread_s and queue_s are of a job's first thread alone" {
	local work="awk 'BEGIN { for (i = 0; i < 1e6; i++); }'"
	[[ -e /proc/self/schedstat ]] || lacking 'the kernel keeps no scheduler statistics'
	launch 0 --count cpu,thread,queue 60 < <(table command "$work" "$work; true")
	assert_equal "$(cells 'cpu_s thread_s' | awk -F '|' '{ print ($2 > $1 / 2) }' | xargs)" '1 0'
	assert_regex "$(cells queue_s | paste -sd ,)" '^[0-9.]+,[0-9.]+$'
}

@test "--count refuses what it cannot measure" {
	table 'cpu_s|command' '1|touch ran' >jobs.tsv
	for case in 'cylces:is not one of cpu valgrind' 'cpu,cpu:given twice' \
		'valgrind,cycles:cannot go with valgrind' 'cpu:also a column of the results'; do
		pipeline "launch-with-timeout --count ${case%%:*} 10 <jobs.tsv"
		assert_trouble "${case#*:}"
	done
	launch 125 --count valgrind --env PATH=/nowhere 10 /bin/touch ran
	assert_cells 'message instructions' 'cannot run valgrind: No such file or directory; install it, or use --count cpu|'
	[[ ! -e ran ]]
}

@test "a job of job-gate keeps the user's PATH, unless that leads to another perfpipe" {
	mkdir mine other
	touch other/launch-with-timeout
	job-matrix --variant 'base=printenv PATH >seen' --variant cand=true >jobs.tsv
	PATH=$PWD/mine:$PATH run job-gate --max-rounds 1 <jobs.tsv
	assert_equal "$(<seen)" "$PWD/mine:$PATH"
	PATH=$PWD/other:$PATH run job-gate --max-rounds 1 <jobs.tsv
	assert_equal "$(<seen)" "$(realpath "$BUILD/bin"):$PWD/other:$PATH"
}
