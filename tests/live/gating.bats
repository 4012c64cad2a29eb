# The recipes of perfpipe-gating(7) as they are printed, with our programs in place of the reader's.
load ../helpers
load ../cookbook

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export XDG_CACHE_HOME=$PWD/cache
}

@test "valgrind's count proves a slowdown of 3% in 3 rounds" {
	need valgrind cc
	cc -O2 -o work "$ROOT/tests/gate/work.c"
	echo 'variants: {base: {command: ./work cpu 30}, cand: {command: ./work cpu 31}}' >perfpipe.yaml
	pipeline "$(recipe 'CHOOSE A MEASURE') --no-explain"
	assert_failure 1
	assert_line --regexp '^instructions .* \+3\.[0-9]+% .* regression, proven in 3 rounds'
}

@test "the quieter measure catches lost parallelism, which leaves CPU time as it was" {
	need cc
	(($(nproc) > 1)) || skip 'it takes two cores'
	cc -O2 -pthread -o changes "$ROOT/tests/gate/changes.c"
	run -1 --separate-stderr job-gate --quieter './changes parallel' './changes serial'
	assert_cells 'metric verdict' 'wall_s|regression'
}

@test "comparing two runtimes finds the one with the longer pauses and the larger heap" {
	need dotnet
	local heading='GC PAUSES BETWEEN TWO RUNTIMES' workload
	workload="dotnet $(dotnet_program workload)"
	recipe "$heading" | sed -e 's/\^done/^gen0/' -e 's|app/orders[^}]*|alloc_mb=30 settle_ms=0|' \
		-e "s|/opt/dotnet-old/dotnet|$workload live_mb=1|" \
		-e "s|/opt/dotnet-new/dotnet|$workload live_mb=30|" >runtimes.yaml
	DOTNET_GCgen0size=400000 DOTNET_GCGen0MaxBudget=400000 pipeline "$(recipe "$heading" 2) --no-explain --max-rounds 15"
	assert_failure 1
	assert_line --regexp '^orders +pause_total_ms .* regression'
	assert_line --regexp '^orders +heap_peak_bytes .* regression'
	run -1 tsv-diff --paired --metrics promoted_bytes out/samples.tsv
	assert_cells verdict regression
}

@test "each launch of BenchmarkDotNet is one sample of each of its benchmarks" {
	need dotnet
	local dll
	dll=$(dotnet_program benchmarks)
	recipe BENCHMARKDOTNET | sed -e /^build/d \
		-e "s|out/Benchmarks.dll --filter '.'|$dll --filter '*Join*' --iterationTime 5|" >perfpipe.yaml
	echo 'variants: {base: {}, cand: {env: {WORK: 10}}}' >>perfpipe.yaml
	run -1 perfpipe compare --max-rounds 3 --no-explain --out out
	output=$(<out/comparison.tsv)
	assert_cells 'metric n_base' 'time_ns|3' 'allocated_bytes|3' 'time_ns|3' 'allocated_bytes|3'
	assert_equal "$(cells 'metric pct' | grep -c '^allocated_bytes|[5-9][0-9][0-9]')" 2
}

# The host `:` is this machine, without ssh.
@test "shares that GNU parallel spreads make one report, and one that is lost is red" {
	need parallel
	export PARALLEL_HOME=$PWD/parallel
	mkdir "$PARALLEL_HOME"
	echo 1/: >hosts
	cat >perfpipe.yaml <<-'END'
		benchmarks: {a: sleep $FAST, b: sleep $FAST, c: sleep $FAST, d: sleep $SLOW}
		variants: {base: {env: {FAST: 0.05, SLOW: 0.02}}, cand: {env: {FAST: 0.02, SLOW: 0.05}}}
	END
	pipeline "$(recipe 'SHARDS ON SEVERAL MACHINES' | sed 's/--no-fail/& --no-explain/')"
	assert_failure 1
	assert grep -q 'tests="4" failures="1"' cache/perfpipe/compare/junit.xml
	assert [ "$(output=$(cat share-4/comparison.tsv) cells rounds)" -ge 10 ]
	rm share-4/shard
	run -2 perfpipe compare --join share-*
}
