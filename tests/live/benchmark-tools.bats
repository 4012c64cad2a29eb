# bench-to-tsv on what the real BenchmarkDotNet, hyperfine and perf stat print.
load ../helpers

# benchmarks FOLDER OPTION... runs BenchmarkDotNet, which looks for the project where it starts.
benchmarks() {
	local dll
	dll=$(dotnet_program benchmarks) || return
	cp -R "$ROOT/tests/dotnet/benchmarks" project
	(cd project && NuGetAudit=false dotnet "$dll" --job short --iterationTime 20 \
		--exporters fulljson csvmeasurements --artifacts "../$1" "${@:2}") >"$1.log"
	rm -rf project
}

@test "every format of BenchmarkDotNet shows the benchmark that threw, though it exits 0" {
	need dotnet
	benchmarks run

	run -1 bench-to-tsv run.log
	assert_line --regexp $'^Text.Load\t\t\tfail\tSystem.IO.FileNotFoundException: .*words.txt'
	for report in run/results/*-{report-full.json,report.csv,measurements.csv}; do
		run -1 bench-to-tsv "$report"
		assert_equal "$(cells status | uniq | paste -sd,)" fail,pass
		assert_regex "$(cells allocated_bytes | grep . | paste -sd,)" '^1[0-9]{2},10[0-9]{3}$'
	done

	bench-to-tsv --no-fail run/results/*-report-full.json >json.tsv
	run -1 bench-to-tsv run.log
	assert_equal "$(cells time_ns | xargs printf '%.0f\n')" \
		"$(output=$(<json.tsv) cells time_ns | xargs printf '%.0f\n')"
}

@test "a BenchmarkDotNet benchmark that does more work fails the gate" {
	need dotnet
	benchmarks base --inProcess --filter '*Join*'
	WORK=50 benchmarks cand --inProcess --filter '*Join*'
	bench-to-tsv base.log >base.tsv
	bench-to-tsv cand.log >cand.tsv

	run -0 tsv-diff base.tsv base.tsv
	run -1 tsv-diff --metric '^(time_ns|allocated_bytes)$' base.tsv cand.tsv
	assert_cells 'metric status' time_ns\|fail allocated_bytes\|fail time_ns\|fail allocated_bytes\|fail
}

@test "a slower command under hyperfine is a regression" {
	need hyperfine
	hyperfine -N --runs 6 --export-json times.json -n base 'sleep 0.01' -n cand 'sleep 0.3'
	pipeline 'bench-to-tsv times.json | tsv-diff --by name --metric time_ns'
	assert_failure 1
	assert_cells 'name verdict n_base n_cand' 'cand|regression|6|6'
}

@test "a command that fails under hyperfine --ignore-failure is a failure" {
	need hyperfine
	hyperfine -N --runs 2 --ignore-failure --export-json times.json true false
	run -1 bench-to-tsv times.json
	assert_cells 'name status' 'true|pass' 'true|pass' 'false|fail'
}

@test "each format of perf stat gives the time and the counts" {
	need perf
	for format in --big-num '-x,' '-x;' -j; do
		perf stat "$format" -e duration_time,task-clock,page-faults -o counts sleep 0.2
		bench-to-tsv counts | sed '1s/_u\>//; 1s/_u_ns/_ns/' >counts.tsv # as root or not
		run -0 tsv-check 'time_ns>2e8' 'time_ns<2e10' 'task_clock_ns>1e4' 'task_clock_ns<time_ns' \
			'page_faults>10' counts.tsv
	done
}

@test "a command that crashes under perf stat is a failure" {
	need perf
	# perf misses the end of a command that dies before it waits.
	# shellcheck disable=SC2016  # for the inner shell
	perf stat -e task-clock sh -c 'sleep 0.5; kill -SEGV $$' 2>counts || true
	run -1 bench-to-tsv counts
	assert_cells 'status message' 'fail|sh: Segmentation fault'
}

@test "callgrind's profile and its standard error give the same instructions, which follow the work" {
	need valgrind
	for count in 1000 100000; do
		valgrind --tool=callgrind --dump-every-bb=100000 --callgrind-out-file="$count.out" \
			seq "$count" >/dev/null 2>"$count.log"
		assert_equal "$(bench-to-tsv "$count".out*)" "$(bench-to-tsv "$count.log")"
	done
	run -1 tsv-diff --by name --base 'seq 1000' <(bench-to-tsv {1000,100000}.log)
	assert_cells 'metric verdict' 'instructions|regression'
}

@test "pytest-benchmark's JSON, saved file and table give the time of a sleep" {
	/usr/bin/python3 -c 'import pytest_benchmark' || lacking 'pytest-benchmark is not installed'
	printf '%s\n' 'import time' 'def test_sleep(benchmark):' \
		'    benchmark.pedantic(time.sleep, (0.02,), rounds=3)' >test_sleep.py
	/usr/bin/python3 -m pytest --benchmark-json rounds.json --benchmark-save saved >console.txt
	bench-to-tsv rounds.json .benchmarks/*/*.json console.txt >rows.tsv
	run -0 tsv-check 'time_ns>=2e7' 'time_ns<1e10' rows.tsv
	output=$(<rows.tsv) assert_cells 'name iteration' test_sleep.py::test_sleep\|{1,1,1,2} 'test_sleep|1'
}
