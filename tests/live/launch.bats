# The launcher on real runtimes: their thread dumps, their traces, and a Mono stress suite.
load ../helpers

workload() {
	need dotnet
	WORKLOAD=$(dotnet_program workload)
}

# in_report FILE XPATH prints the text of a part of an XML report.
in_report() {
	xmllint --xpath "string($2)" "$1"
}

# count_of EVENT TRACE
count_of() {
	nettrace-to-tsv --count "$2" | awk -v event="$1" '$2 == event { n += $4 } END { print n + 0 }'
}

build_stress_suite() {
	need mono mcs xmllint
	mkdir -p tests/stress
	mcs -debug -out:tests/stress/stress.exe "$DATA/launch/Stress.cs"
	suite-import --tests tests "$DATA"/launch/*.benchmark >suite.yaml
}

stress_jobs() {
	job-matrix suite.yaml --set clean_env=true --set env.MONO_GC_PARAMS=max-heap-size=64m \
		--set 'runner=mono --debug --profile=log:@{|no}gcalloc,@{|no}exception,maxframes=@{1..32}' \
		--set exhausts:tolerate=OutOfMemoryException --set 'unsupported:skip=not on this machine' \
		--set hangs:timeout=3s | job-randomize "$@"
}

@test "a Mono stress suite under the log profiler becomes an NUnit 2 report" {
	build_stress_suite
	stress_jobs --seed 7 | launch-with-timeout -q -j 2 --no-fail --dump-timeout 2 1m >results.tsv
	run -1 junit-emit --format nunit2 results.tsv
	echo "$output" >report.xml

	for case in passes:Success fails:Failure exhausts:Ignored unsupported:Ignored hangs:Failure; do
		assert_equal "$case" "${case%:*}:$(in_report report.xml "//test-case[contains(@name, '${case%:*}')]/@result")"
	done
	run -0 in_report report.xml "//test-case[contains(@name, 'fails')]"
	assert_output --partial 'InvalidOperationException: asked to fail'
	run -0 in_report report.xml "//test-case[contains(@name, 'exhausts')]"
	assert_output --partial 'tolerated: System.OutOfMemoryException'
	run -0 in_report report.xml "//test-case[contains(@name, 'hangs')]"
	# Under the profiler, Mono's own dump stalls at a random point, even before its first line.
	assert_output --regexp 'Full thread dump|no stacks came'
	assert_output --partial '"Profiler Writer": sleeping'
	[[ -s tests/stress/output.mlpd ]]
}

@test "the seed in a result replays that job's options" {
	build_stress_suite
	stress_jobs --repeat 2 | tsv-where benchmark=passes | launch-with-timeout -q 1m >first.tsv
	run -0 cat first.tsv
	IFS='|' read -r seed command < <(cells 'seed command' | tail -n 1)
	stress_jobs --seed "$seed" | tsv-where benchmark=passes >jobs.tsv
	run -0 launch-with-timeout -q 1m <jobs.tsv
	assert_cells 'status command' "pass|$command"
}

@test "a hung Mono under a shell gives its stacks" {
	build_stress_suite
	run -124 launch-with-timeout -q 3 sh -c 'mono --debug tests/stress/stress.exe hang; echo after'
	assert_regex "$(cells dump)" 'at Stress.WaitForEver .*Stress.cs:[0-9]+'
	assert_cells 'signal stdout' '15|'
}

@test "a deadlocked JVM under a shell gives its stacks" {
	need java javac
	javac -d . "$DATA/launch/Deadlock.java"
	run -124 launch-with-timeout -q 4 sh -c 'java Deadlock; echo after'
	assert_regex "$(cells dump)" 'Found one Java-level deadlock.*at Deadlock.takeBothLocks'
}

@test "the report of a deadlocked .NET process names the blocked methods" {
	workload
	need xmllint
	temporary=$(mktemp -d) # short enough for a socket's path
	table 'name|command|env.DOTNET_EnableDiagnostics' \
		"by-socket|dotnet $WORKLOAD hang=1 alloc_mb=0; echo after|" \
		"by-createdump|dotnet $WORKLOAD hang=1 alloc_mb=0|0" >jobs.tsv
	TMPDIR=$temporary launch-with-timeout -q -j 2 --no-fail --dump-timeout 1m 4 <jobs.tsv |
		junit-emit --no-fail >report.xml
	for name in by-socket by-createdump; do
		run -0 in_report report.xml "//testcase[@name='$name']/*[self::failure or self::error]"
		assert_equal "$name $(grep -c 'at Workload.TakeBothLocks(' <<<"$output")" "$name 2"
	done
	rmdir "$temporary" # nothing is left there
}

@test "a program that swallows a FileNotFoundException and exits 0 is a failure" {
	need dotnet
	program=$(dotnet_program swallower)
	run -0 launch-with-timeout -q 1m dotnet "$program"
	run -1 launch-with-timeout -q --expect '=== RESULTS ===' 1m dotnet "$program"
	assert_cells 'status exit_code' 'fail|0'
	pipeline "launch-with-timeout --forbid '\w+Exception' 1m dotnet $program | junit-emit"
	assert_failure 1
	assert_output --regexp '<failure [^>]*System.IO.FileNotFoundException'
}

@test "each EventPipe preset records its own events, and they combine" {
	workload
	local events=(GCStart GCAllocationTick ThreadSample MethodJittingStarted ExceptionThrown ContentionStart)
	local command="dotnet $WORKLOAD threads=2 throw_every=5 lock_every=1 settle_ms=0"
	while read -r trace expected; do
		run -0 launch-with-timeout -q --dir out --trace "$trace" 2m sh -c "$command"
		found=
		for event in "${events[@]}"; do
			(($(count_of "$event" "$(cells trace_file)") == 0)) || found+=" $event"
		done
		assert_equal "$trace$found" "$trace $expected"
	done <<-'END'
		gc GCStart
		gc-verbose GCStart GCAllocationTick
		cpu ThreadSample MethodJittingStarted
		jit MethodJittingStarted
		exceptions ExceptionThrown
		contention ContentionStart
		gc,exceptions,contention GCStart ExceptionThrown ContentionStart
	END
}

@test "a provider string records an EventSource, also from another folder and a clean environment" {
	workload
	run -0 launch-with-timeout -q --dir out --cwd / --clean-env --trace Workload-Manifest 2m \
		dotnet "$WORKLOAD" alloc_mb=0 events=2 settle_ms=0
	nettrace-to-tsv --count "$(cells trace_file)" | grep -q '^Workload-Manifest'
}

@test "each of two .NET processes gets a whole trace" {
	workload
	command="dotnet $WORKLOAD settle_ms=0"
	run -0 launch-with-timeout -q --dir out --trace gc 2m sh -c "$command && $command"
	assert_cells 'status trace_file' 'pass|'
	assert_output --partial '2 traces'
	for trace in "$(cells dir)"/*.nettrace; do
		(($(count_of GCStart "$trace") > 0))
	done
}

@test "the trace of a killed job opens with --partial" {
	workload
	run -137 launch-with-timeout -q --dir out --trace gc -s KILL --dump-timeout 0 4 \
		dotnet "$WORKLOAD" hang=1
	trace=$(cells trace_file)
	run -2 nettrace-to-tsv --count "$trace"
	pipeline "nettrace-to-tsv --partial '$trace' | gc-filter | gc-summary"
	assert_success
	(($(cells gc_count) > 0))
}

@test "--trace perf names .NET frames" {
	workload
	need perf
	run -0 launch-with-timeout -q --dir out --trace perf 2m dotnet "$WORKLOAD" spin_us=5000 settle_ms=0
	pipeline "perf-script-normalize '$(cells trace_file)' | stack-fold --by function"
	assert_output --partial 'Workload::Fibonacci'
	assert_output --partial 'System.Threading.Thread::StartCallback'
}

@test "--trace perf keeps the job's own ending, and the samples of a job that timed out" {
	need perf
	table 'command|timeout' 'exit 3|' 'kill -SEGV $$|' 'sh -c "while :; do :; done" & wait|1' >jobs.tsv
	run -1 launch-with-timeout -q --dir out --trace perf 1m <jobs.tsv
	assert_cells 'status exit_code signal stderr' 'fail|3||' 'fail||11|' 'timeout||15|'
	(($(perf-script-normalize "$(cells trace_file | tail -n 1)" | wc -l) > 20))
}
