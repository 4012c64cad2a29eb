# The main job on the real runtime: run two variants, compare their GCs, report to CI.
load ../helpers

setup_file() {
	command -v dotnet >/dev/null || return 0
	WORKLOAD=$(dotnet_program workload)
	export WORKLOAD
}

# A small nursery gives many GCs in a short run, whatever the processor's cache.
export DOTNET_GCgen0size=400000 DOTNET_GCGen0MaxBudget=400000

# compare ITERATIONS LIMIT ARGUMENTS gives the candidate those arguments, and runs under plain sh.
compare() {
	cat >suite.yaml <<-END
		iterations: $1
		benchmarks:
		  allocate: {command: alloc_mb=120 settle_ms=0}
		variants:
		  base: {runner: dotnet $WORKLOAD live_mb=4}
		  cand: {runner: dotnet $WORKLOAD $3}
	END
	pipeline "job-matrix suite.yaml | launch-with-timeout --trace gc --dir out $2 |
		tsv-each 'nettrace-to-tsv \"\$trace_file\" | gc-filter | gc-summary' |
		tsv-diff --by variant --metric '^(pause_total_ms|heap_peak_bytes)$' | junit-emit >gc.xml"
}

# failure_of METRIC prints the message of that failed case.
failure_of() {
	xmllint --xpath "string(//testcase[contains(@name, '$1')]/*[self::failure or self::error]/@message)" gc.xml
}

# counted NAME prints a counter from the output of the workload that `trace_workload` ran.
counted() {
	awk -v name="$1" '$1 == name { print $2 }' out/*/stdout.log
}

# trace_workload PRESETS ARGUMENT... leaves the summary in $output.
trace_workload() {
	launch-with-timeout --quiet --trace "$1" --dir out 2m dotnet "$WORKLOAD" last_gc=1 settle_ms=1000 \
		alloc_mb=300 live_mb=25 survive_pct=25 threads=2 loh_pct=10 "${@:2}" >job.tsv
	nettrace-to-tsv out/*/*.nettrace >events.tsv
	gc-filter events.tsv >gcs.tsv
	run -0 gc-summary --all gcs.tsv
}

assert_counts_are_the_process_own() {
	assert_cells 'gc_count gen1_count gen2_count' \
		"$(counted gen0)|$(($(counted gen1) - $(counted gen2)))|$(counted gen2)"
}

# Unlike ours, the runtime's total leaves out the time taken to restart threads.
assert_pause_is_the_process_own() {
	local restarts
	restarts=$(awk -F '\t' '$6 == "GCRestartEEBegin" { begun[$3] = $1 }
		$6 == "GCRestartEEEnd" { sum += $1 - begun[$3] } END { print sum }' events.tsv)
	assert awk -v ours="$(cells pause_total_ms)" -v own="$(counted pause_ms)" -v restarts="$restarts" \
		'BEGIN { exit !(ours > 0.8 * own && ours - restarts < 1.2 * own) }'
}

@test "a variant with a much larger live heap is a regression" {
	need dotnet xmllint
	compare 5 2m live_mb=80
	assert_failure 1
	run -0 failure_of heap_peak_bytes
	assert_output --regexp 'up [0-9.,]+% from'
}

@test "a variant that hangs is a failure" {
	need dotnet xmllint
	compare 1 8s 'live_mb=4 hang=1'
	assert_failure 1
	run -0 failure_of pause_total_ms
	assert_output --regexp 'candidate timed out'
}

@test "a variant that crashes is a failure" {
	need dotnet xmllint
	compare 1 2m 'live_mb=4 crash=1'
	assert_failure 1
	run -0 failure_of pause_total_ms
	assert_output --partial SIGABRT
}

@test "a variant that does no GC is a failure, not an improvement" {
	need dotnet xmllint
	compare 1 2m 'threads=0'
	assert_failure 1
	run -0 failure_of pause_total_ms
	assert_output --partial 'gc_count of 0'
}

@test "counts and pauses of workstation GC are the process's own, with every kind of GC.Collect" {
	need dotnet
	trace_workload gc induce_every=11
	assert_counts_are_the_process_own
	assert_pause_is_the_process_own
	assert [ "$(cells background_count)" -gt 0 ]
}

@test "counts and pauses of server GC with DATAS are the process's own, with the sampler on" {
	need dotnet
	DOTNET_gcServer=1 DOTNET_GCDynamicAdaptationMode=1 trace_workload gc,cpu bgc_every=30
	assert_counts_are_the_process_own
	assert_pause_is_the_process_own
	run -0 tsv-check 'heap_before_bytes>0' 'committed_before_bytes>0' gcs.tsv
}

@test "a verbose trace accounts for what the process allocated" {
	need dotnet
	DOTNET_gcConcurrent=0 trace_workload gc-verbose
	assert_counts_are_the_process_own
	assert [ $((100 * $(cells allocated_bytes) / $(counted allocated))) -ge 95 ]
	assert [ "$(cells allocated_bytes)" -le $(($(counted allocated) * 101 / 100)) ]
}
