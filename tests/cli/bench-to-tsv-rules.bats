# The rules that hold in every format: identity, samples, direction and unit, names, outcome.
load ../helpers

CONSOLE='Benchmark  Time  CPU  Iterations'

# reads STATUS LINE... runs bench-to-tsv on those lines.
reads() {
	printf '%s\n' "${@:2}" >input
	run "-$1" --separate-stderr bench-to-tsv input
}

# dotnet_json TIMES GEN0 [JOB] writes a report of one benchmark.
dotnet_json() {
	printf '{"Benchmarks":[{"FullName":"B.M","DisplayInfo":"B.M: %s","Statistics":{"OriginalValues":[%s]},
		"Memory":{"Gen0Collections":%s,"TotalOperations":1000,"BytesAllocatedPerOperation":24}}]}' "${3:-DefaultJob}" "$1" "$2"
}

# google FIELDS... writes a report with a run for each.
google() {
	local IFS=,
	local runs=("${@/#/\{\"run_type\":\"iteration\",}")
	echo "{\"benchmarks\":[${runs[*]/%/\}}]}"
}

@test "identity: benchmarks of one name never merge" {
	reads 0 '{"results":[{"command":"x","times":[1]},{"command":"x #2","times":[2]},{"command":"x","times":[3]}]}'
	assert_cells name x 'x #2' 'x #3'
	reads 0 "$(google '"name":"A","family_index":'{0,1,0}',"real_time":1')"
	assert_cells 'name sample' 'A|1' 'A|2' 'A #2|1'
	reads 0 "$CONSOLE" {A,A,A_mean,A_stddev,A,A,A_mean,A_stddev,B,C,B}'  5 ns  5 ns  2'
	assert_equal "$(cells name | paste -sd,)" 'A,A,A #2,A #2,B,C,B #2'
	reads 0 '  Running a.rs (deps/a-0123456789abcdef)' 'test x ... bench: 1 ns/iter (+/- 0)' \
		'  Running b.rs (deps/b-0123456789abcdef)' 'test x ... bench: 2 ns/iter (+/- 0)' \
		'  Running a.rs (deps/a-fedcba9876543210)' 'test x ... bench: 3 ns/iter (+/- 0)'
	assert_cells 'name job time_ns iteration' 'x|a|1|1' 'x|a|3|2' 'x|b|2|1'
}

@test "identity: a name does not depend on the neighbours' parameters" {
	reads 0 'Method,Job,WarmupCount,n,m,Mean' 'A,J,1,?,2,1 ns' 'B,J,1,?,?,1 ns'
	assert_cells name 'A(m: 2)' B
	reads 0 '{"results":[{"command":"x","parameters":{"n":"2"},"times":[1]},{"command":"x","parameters":{"n":"1"},"times":[1]}]}'
	assert_cells name 'x (n = 2)' 'x (n = 1)'
}

@test "identity: the job names the settings that differ between runs, and only those" {
	reads 0 'commit: a' 'goos: linux' 'goarch: '{amd64,arm64,amd64}$'\nBenchmarkA \t1\t5 ns/op'
	assert_cells 'job iteration' 'goarch=amd64|1' 'goarch=arm64|1' 'goarch=amd64|2'
	run -0 bench-to-tsv <(printf 'commit: a\nBenchmarkA \t1\t5 ns/op\n') <(printf 'commit: b\nBenchmarkA \t1\t5 ns/op\n')
	assert_cells job commit=a commit=b
	run -0 bench-to-tsv <(dotnet_json 1 0 Net8) <(dotnet_json 1 0 Net9)
	assert_cells job Net8 Net9
	run -0 bench-to-tsv <(dotnet_json 1 0 'Job-AAAAAA(Gc=x)') <(dotnet_json 1 0 'Job-BBBBBB(Gc=x)')
	assert_cells 'job iteration' '|1' '|2'
}

@test "identity: what a Go benchmark prints is no setting" {
	reads 0 'goos: linux' 'seed: 1' $'BenchmarkA \tseed: 2' $'1\t5 ns/op' 'seed: 3' $'BenchmarkA \tseed: 4' $'1\t6 ns/op'
	assert_cells 'job time_ns iteration' '|5|1' '|6|1'
}

@test "samples: iteration counts processes" {
	local result=$'BenchmarkA \t1\t5 ns/op'
	reads 0 "$result" "$result" "$result" PASS "$result"
	assert_cells 'sample iteration' '1|1' '2|1' '3|1' '4|2'
	reads 0 '{"Benchmarks":[{"FullName":"A","Statistics":{"OriginalValues":[5,6,7]},"Measurements":[' \
		'{"IterationMode":"Result","LaunchIndex":'{1,1,2}'},' '{}]}]}'
	assert_cells 'time_ns iteration' '5|1' '6|1' '7|2'
	reads 0 Target,Measurement_LaunchIndex,Measurement_IterationMode,Measurement_Nanoseconds,Measurement_Operations \
		A,{1,2,1},Result,5,1
	assert_cells iteration 1 2 1
	reads 0 '// Benchmark: A.'{'B: J','C: J(Toolchain=InProcessEmitToolchain)'}"$(printf '\n// Launch: %s / 2\nWorkloadResult 1: 1 op, 5 ns' 1 2)"
	assert_cells iteration 1 2 1 1
}

@test "samples: a figure measured once is written once" {
	run -0 bench-to-tsv <(dotnet_json 5,6 2)
	assert_cells 'allocated_bytes gen0_count traits' '24|0.002|file=run gen0_count=0.001' '||file=run'
}

@test "samples: a GC more or less is no regression, but many more are" {
	run -0 tsv-diff <(dotnet_json 5,6 2 | bench-to-tsv) <(dotnet_json 5,6 3 | bench-to-tsv)
	run -1 tsv-diff --metrics gen0_count <(dotnet_json 5,6 2 | bench-to-tsv) <(dotnet_json 5,6 20 | bench-to-tsv)
	assert_cells verdict regression
}

@test "samples: one launch a side is judged with room for the spread between launches" {
	dotnet_json 100,101,100,101,100,101 0 | bench-to-tsv >base.tsv
	run -0 tsv-diff --metrics time_ns base.tsv <(dotnet_json 110,111,110,111,110,111 0 | bench-to-tsv)
	assert_regex "$(cells note)" launch
	run -1 tsv-diff --metrics time_ns base.tsv <(dotnet_json 120,121,120,121,120,121 0 | bench-to-tsv)
}

@test "samples: under tsv-each a job is one sample, however many launches its file has" {
	dotnet_json 5,6,7 0 >one-launch.json
	echo '{"results":[{"command":"x","times":[1,2,3]}]}' >three-launches.json
	table 'variant|iteration' {base,cand}\|{1,2} >jobs.tsv
	run -0 tsv-diff --by variant <(tsv-each 'bench-to-tsv one-launch.json three-launches.json' <jobs.tsv)
	assert_equal "$(cells name metric n_base n_cand | grep -e time_ns -e iteration)" $'B.M|time_ns|2|2\nx|time_ns|2|2'
}

@test "samples: an aggregate is none, whatever it is called" {
	reads 0 "$CONSOLE" 'A  5 ns  5 ns  90' 'A  7 ns  7 ns  90' A_{mean,stddev,max}'  6 ns  6 ns  2' 'A_big  9 ns  9 ns  80'
	assert_cells 'name time_ns' 'A|5' 'A|7' 'A_big|9'
	reads 0 'name,iterations,real_time,cpu_time,time_unit' 'A,9,5,5,ns' A_{cv,max,mean,stddev},2,6,6,ns 'A,9,7,7,ns' 'A_RMS,,1,1,' 'Audio_RMS,9,8,8,ns'
	assert_cells 'name time_ns' 'A|5' 'A|7' 'Audio_RMS|8'
}

@test "samples: an event that perf prints twice is one" {
	reads 0 " Performance counter stats for 'x':" '  5  cycles' '  6  cycles' '  1.0 seconds time elapsed'
	assert_cells 'cycles time_ns' '5|1000000000'
	reads 0 {1,2}.000000000,{5,6},,cycles,9,100.00,,
	assert_cells 'cycles iteration' '5|1' '5|1'
	reads 0 "$(printf '%s,,%s,9,100.00,,\n' 5 cycles 6 loads 7 cycles 8 stores 1 cycles 2 loads 3 cycles 4 stores)"
	assert_cells 'cycles loads stores iteration' '5|6|8|1' '1|2|4|2'
}

@test "samples: hyperfine's peak of earlier runs is not a run's memory" {
	memory() { echo "{\"results\":[{\"command\":\"a\",\"times\":[1,1],\"memory_usage_byte\":[$1]},{\"command\":\"b\",\"times\":[1],\"memory_usage_byte\":[$2]}]}"; }
	reads 0 "$(memory 5,5 9)"
	assert_cells max_rss_bytes 5 '' 9
	reads 0 "$(memory 5,5 3)"
	assert_cells max_rss_bytes 5 5 3
	reads 0 "$(memory 5,6 6)"
	refute_output --partial max_rss_bytes
	assert_stderr_has 'the peak of an earlier one'
}

@test "traits: a counter's direction and unit travel with it" {
	reads 0 "$(google '"name":"A","real_time":1,"FLOP/s":2,"GFLOPS":3,"RowsPerSecond":4,"miss%":5')"
	assert_cells 'flop_per_s gflops rows_per_second miss_pct traits' \
		'2|3|4|5|file=run gflops=higher rows_per_second=per_s rows_per_second=higher'
	reads 0 'Unit score better=higher' $'BenchmarkA \t1\t1 score\t2 ops/ms\t3 ns/elem\t4 stalls/s' 'Unit stalls/s better=lower'
	assert_cells traits 'file=run score=higher ops_per_ms=count ops_per_ms=higher ns_per_elem=ns stalls_per_s=lower'
	reads 0 '{"Benchmarks":[{"FullName":"A","Statistics":{"Mean":1},"Metrics":[' \
		'{"Value":3,"Descriptor":{"DisplayName":"Saved","Unit":"B","TheGreaterTheBetter":true}}]}]}'
	assert_cells 'saved traits' '3|file=run saved=bytes saved=higher'
}

@test "names: no counter overwrites another, in whatever order they come" {
	for counters in '"CacheHits":1,"cache_hits":2,"cache hits":3' '"cache hits":3,"cache_hits":2,"CacheHits":1'; do
		reads 0 "$(google "\"name\":\"A\",\"real_time\":9,$counters")"
		assert_cells 'cache_hits cache_hits_2 cache_hits_3' '2|1|3'
	done
	reads 0 $'BenchmarkA \t1\t90 %hits\t12345 hits\t1 allocated-bytes\t2 B/op'
	assert_cells 'hits hits_pct allocated_bytes allocated_bytes_2 traits' '12345|90|2|1|file=run allocated_bytes_2=bytes'
}

@test "names: no counter passes for a field of the format, or for a column of ours" {
	reads 0 "$(google '"name":"A","threads":1,"real_time":9,"real_time":1,"threads":2,"rms":3,"skipped":4,"time_ns":5,"iteration":6')"
	assert_cells 'time_ns real_time threads rms skipped time_ns_counter iteration_counter iteration' '9|1|2|3|4|5|6|1'
	reads 0 'name,real_time,cpu_time,time_unit,"real_time","Label"' 'A,9,9,ns,1,'
	assert_cells 'time_ns real_time' '9|1'
	reads 0 'Method,Job,WarmupCount,Median,Mean,Mean,Error' 'A,J,1,5,6,242.3 ns,1 ns'
	assert_cells 'name time_ns' 'A(Median: 5, Mean: 6)|242.3'
}

@test "a generation that a report leaves out beside Allocated had no GCs" {
	reads 0 'Method,Mean,Gen1,Allocated' 'A,40 ns,0.5,128 B'
	assert_cells 'gen0_count gen1_count gen2_count' '0|0.0005|0'
}

@test "outcome: BenchmarkDotNet's log gives a cleanup that threw, and a failed validation" {
	reads 1 '// Benchmark: A.B: J' 'WorkloadResult 1: 1 op, 5 ns' '// ERROR:  Exception during GlobalCleanup!' '// ERROR:  wrong sum'
	assert_cells 'status message' 'fail|Exception during GlobalCleanup! wrong sum'
	reads 1 '// Validating benchmarks:' '// Benchmark A.'{B,C}$': J\n//    * It is sealed.' \
		'// ***** BenchmarkRunner: Start' '// Benchmark: A.C: J' 'WorkloadResult 1: 1 op, 5 ns' '// ***** BenchmarkRunner: Finish'
	assert_cells 'name status message' 'A.B|fail|It is sealed.' 'A.C|pass|'
	reads 1 '// Validating benchmarks:' '//    * Assembly A is non-optimized.' 'Please, build it in RELEASE.'
	assert_cells 'name message' 'input|Assembly A is non-optimized. Please, build it in RELEASE.'
}

@test "outcome: Go gives the last line logged, and no iterations are no pass" {
	reads 1 '--- FAIL: BenchmarkA' '    a.go:1: opening' '    a.go:2: no such table' \
		$'BenchmarkB \t0\tNaN ns/op\t0 B/op' '--- BENCH: BenchmarkB' '    a.go:3: no server' $'BenchmarkC \t' PASS
	assert_cells 'name status message' 'BenchmarkA|fail|a.go:2: no such table' 'BenchmarkB|skip|a.go:3: no server' \
		'BenchmarkC|fail|its result is not in the output'
}

@test "outcome: any signal under perf stat fails, and the same words elsewhere do not" {
	for signal in 'CPU time limit exceeded' 'Broken pipe' Hangup 'Real-time signal 2'; do
		reads 1 "sh: $signal" 5,,cycles,9,100.00,,
		assert_cells 'status message' "fail|sh: $signal"
	done
	reads 0 'yes: Broken pipe' $'BenchmarkA \t1\t5 ns/op'
}

@test "outcome: a time that was rounded to nothing is no pass" {
	reads 1 "$CONSOLE" 'A  0.000 ms  0.000 ms  9' 'B  5.00 ms  0.000 ms  9'
	assert_cells 'status time_ns cpu_time_ns' 'error||' 'pass|5000000|'
	assert_output --partial 'rounded to 0'
	reads 1 'test a ... bench:   0 ns/iter (+/- 0)'
	assert_cells status error
	reads 1 $'BenchmarkA \t2000000000\t0.00 ns/op' $'BenchmarkB \t10\t0.25 ns/op\t0 B/op'
	assert_cells status error pass
}

@test "outcome: a line that looks like a result is read, or refused" {
	reads 0 $'BenchmarkA \t1\t12.00 99th-ns' 'BenchmarkB    10    12.5 widgets   10 ns/op'
	assert_cells '99th_ns widgets time_ns' '12||' '|12.5|10'
	reads 0 '{"Action":"start"}' '{"Action":"output","Output":"BenchmarkA \t20\t66.15 ns/op\n"}'
	assert_cells time_ns 66.15
	reads 0 "$CONSOLE" 'A   17,4 ns   11,7 ns   70'
	assert_cells time_ns 17.4
	reads 2 "$CONSOLE" 'A   n/a ns   11 ns   70'
	assert_trouble 'input:2: "A   n/a ns   11 ns   70" is not a row'
	reads 2 'goos: linux' 'BenchmarkA 10 1,5 ns/op'
	assert_stderr_has 'input:2: '
	run --separate-stderr bench-to-tsv < <(printf '%s\nA   17.4 ns   11' "$CONSOLE")
	assert_trouble 'was the run cut short?'
}

@test "--if-any takes no ordinary output for a tool's" {
	local text
	for text in '' hello '{' '[]' $'[\n]' '{"results":[{"command":"ls","mean":"x"}]}' \
		$'{\n  "files": [\n    "a"\n  ]\n}' $'{\n  "benchmarks": [1]\n}' $'Method,Mean\nGET,12' \
		$'user,stddev\nann,1' $'Benchmark\tScore' $'ok  \tshop\t0.1s' 'pkg: shop' '12,kg,apples,5,100.00,' \
		'{"Action":"pass"}' '# started on Monday' 'unable to connect to db:5432 Connection refused' \
		$'\x1f\x8b not gzip' $'\xff\xfe' '\! a: b'; do
		run -0 --separate-stderr bench-to-tsv --if-any <<<"$text"
		assert_cells 'name status' '|skip'
		assert_equal "${stderr-unset}" ''
	done
}

@test "--if-any reads each tool's output as usual, also after noise, and refuses damage" {
	for file in "$DATA"/bench/*.*; do
		assert_equal "$(bench-to-tsv --if-any "$file" 2>&1)" "$(bench-to-tsv "$file" 2>&1)"
	done
	run -0 bench-to-tsv --if-any <(printf '{\n "results": 1\n}\n' && cat "$DATA/bench/wrk.txt")
	assert_cells requests_per_s 510.02
	run --separate-stderr bench-to-tsv --if-any <(head -n 10 "$DATA/bench/jmh.json")
	assert_trouble 'the JSON ends early'
}

@test "identity: benchmarks of one name are never matched by position" {
	commands() { printf '{"results":[{"command":"x","times":[%s]},{"command":"x","times":[%s]}]}' "$@" | bench-to-tsv; }
	run ! tsv-diff <(commands 9 20) <(commands 1 18)
	assert_line --regexp '^x #2.name not unique .*missing'
	run -1 tsv-diff --by name --base x <(commands 9 20)
	assert_cells verdict regression
}

@test "samples: what Go logs is no result" {
	reads 0 $'BenchmarkA \t20\t85 ns/op' '--- BENCH: BenchmarkA' '    a_test.go:14: it printed:' $'        BenchmarkB \t9\t5 ns/op' $'BenchmarkC \t9\t7 ns/op'
	assert_cells name BenchmarkA BenchmarkC
}
