load ../helpers

BENCH=$DATA/bench
LOG=$SAMPLES/benchmarks.log

# outcomes prints each benchmark of $output once: its name, status and message.
outcomes() {
	cells name status message | uniq
}

# report ROW... runs bench-to-tsv on a BenchmarkDotNet report with those rows.
report() {
	printf '%s\n' "$@" >report.csv
	run --separate-stderr bench-to-tsv report.csv
}

@test "bench-to-tsv reads one run alike from BenchmarkDotNet's JSON, log and measurements" {
	run -1 bench-to-tsv "$BENCH/dotnet.json"
	assert_equal "$(cells name | uniq | paste -sd,)" \
		'Demo.Text.Load,Demo.Text.Join(words: 10),Demo.Text.Join(words: 1000)'
	from_json=$(cells sample status time_ns allocated_bytes gen0_count)
	for file in "$LOG" "$BENCH/dotnet-measurements.csv"; do
		run -1 bench-to-tsv "$file"
		assert_equal "$(cells sample status time_ns allocated_bytes gen0_count)" "$from_json"
	done
}

@test "bench-to-tsv falls back to the measurements, then the median, of older JSON" {
	run -1 bench-to-tsv "$BENCH/dotnet.json"
	expected=$(cells time_ns)
	run -1 bench-to-tsv <(sed 's/OriginalValues/Other/g' "$BENCH/dotnet.json")
	assert_equal "$(cells time_ns)" "$expected"
	run -0 bench-to-tsv <<<'{"Benchmarks":[{"DisplayInfo":"A.B: Job [N=1]","Statistics":{"Median":2.5}}]}'
	assert_cells 'name time_ns' 'A.B [N=1]|2.5'
}

@test "bench-to-tsv reads a log through CI's time stamps, colours and CRLF" {
	run -1 bench-to-tsv "$LOG"
	clean=$output
	for stamp in '[20:29:32] ' '2024-01-31T20:29:32.1234567Z ' '[2024/01/31 20:29:32][INFO] ' \
		'2024-01-31T20:29:32.123456Z 01O ' '20:29:32  ' $'job\tstep\t2024-01-31T20:29:32.1234567Z '; do
		run -1 bench-to-tsv <(echo Restoring; sed "s|.*|$stamp\x1b[0m&\r|" "$LOG")
		assert_output "$clean"
	done
	run -0 bench-to-tsv <(sed 's/^/20:29:32  /' "$SAMPLES/hyperfine.json")
	assert_output "$(bench-to-tsv "$SAMPLES/hyperfine.json")"
}

@test "bench-to-tsv fails what a cut log left unfinished or unstarted" {
	run -1 bench-to-tsv <(sed '/^WorkloadResult   2/q' "$LOG")
	assert_equal "$(outcomes | tail -n 2)" 'Text.Join [words=10]|fail|the log ends before the run does
Text.Join [words=1000]|fail|it was listed but never ran'
	run -1 bench-to-tsv <(sed 's/Found 3 benchmark(s)/Found 5 benchmark(s)/' "$LOG")
	assert_output --partial 'the log has only 3 of 5 benchmarks'
}

@test "bench-to-tsv fails a benchmark whose process crashed after its results" {
	run -1 bench-to-tsv <(sed 's/exited with code 0/exited with code 139/' "$LOG")
	assert_equal "$(outcomes | tail -n 1)" 'Text.Join [words=1000]|fail|its process exited with code 139'
}

@test "bench-to-tsv names jobs when there are several, and ignores a diagnoser's extra run" {
	run -0 bench-to-tsv <<-'EOF'
		// Benchmark: A.'Sum: (all)': .NET 8.0(Runtime=.NET 8.0) [Text=a [b]]
		WorkloadResult   1: 4 op, 10.00 ns, 2.5000 ns/op
		// Run, Diagnostic
		WorkloadResult   1: 4 op, 90.00 ns, 22.5000 ns/op
		// GC:  2 1 0 400 4
		// Benchmark: A.B: DefaultJob
		WorkloadResult   1: 1 op, 7.00 ns, 7.0000 ns/op
	EOF
	assert_cells 'name job time_ns allocated_bytes gen1_count' \
		"A.'Sum: (all)' [Text=a [b]]|.NET 8.0|2.5|100|0.25" 'A.B|DefaultJob|7||'
}

@test "bench-to-tsv reads the units and parameters of a report" {
	run -1 bench-to-tsv "$BENCH/dotnet-report.csv"
	assert_cells 'name status' 'Load|fail' 'Join(words: 10)|pass' 'Join(words: 1000)|pass'
	report 'Method,Job,WarmupCount,Job,Mean,Gen0,Allocated' $'A,J,1,x,"1,234.5 \xce\xbcs",2.0000,1.5 KB' \
		'A,J,1,x,2 s,-,-'
	assert_cells 'name time_ns gen0_count allocated_bytes' 'A(Job: x)|1234500|0.002|1536' \
		'A(Job: x) #2|2000000000|0|0'
	report 'Method,Mean [ms],Median [ms]' 'A,9,0.5'
	assert_cells time_ns 500000
}

@test "bench-to-tsv says when two reports, which name no class, share a method" {
	run -0 --separate-stderr bench-to-tsv <(printf 'Method,Mean\nA,1 ns\n') <(printf 'Method,Mean\nA,2 ns\n')
	assert_cells 'name sample' 'A|1' 'A|2'
	assert_stderr_has '"A" is in an earlier report too'
}

@test "bench-to-tsv settles a report's decimal mark by its other cells, or refuses" {
	report 'Method;Mean;Error' 'A;1,234 us;0,012 us'
	assert_cells time_ns 1234
	report 'Method;Mean;Error' 'A;1,234 us;12.5 us'
	assert_cells time_ns 1234000
	report 'Method;Mean;Error' 'A;8.695 us;NA'
	assert_cells time_ns 8695
	report 'Method;Mean;Error' 'A;1,234 us;12 us'
	assert_trouble 'report.csv:2: "1,234 us" could have a decimal mark or a thousands mark'
	report 'Method,Mean' 'A,12'
	assert_trouble 'Mean: "12" is not a time with its unit'
}

@test "bench-to-tsv fails a hyperfine command if any run failed" {
	run -1 bench-to-tsv "$BENCH/hyperfine-failing.json"
	assert_equal "$(outcomes | head -n 2)" $'true|pass|\nexit 3|fail|run 1 exited with status 3'
	run -1 bench-to-tsv <<<'{"results":[{"command":"x","times":[1,1],"exit_codes":[0,null]}]}'
	assert_cells message 'run 2 died of a signal'
}

@test "bench-to-tsv numbers samples on across files and joined reports" {
	echo '{"results":[{"command":"x","times":[0.5],"memory_usage_byte":[4096]}]}' >a.json
	printf 'command,mean,stddev,median,user\nx,9,0,2,0\n' >b.csv
	run -0 bench-to-tsv <(cat a.json a.json) b.csv
	assert_cells 'sample time_ns max_rss_bytes' '1|500000000|4096' '2|500000000|4096' '3|2000000000|'
}

@test "bench-to-tsv takes Google Benchmark's repetitions, not its aggregates, in every format" {
	for format in json csv txt; do
		run -1 bench-to-tsv "$BENCH/google.$format"
		assert_cells 'name sample message' BM_Copy/64\|{1,2}\| BM_Copy/4096\|{1,2}\| BM_mean\|{1,2}\| \
			'BM_Load||could not open input'
	done
	run -1 bench-to-tsv "$BENCH/google.csv"
	assert_equal "$(cells time_ns cpu_time_ns bytes_per_s cache_hits | sed -n '1p; 5p')" \
		$'34.5533|34.5687|1851380000|3\n0.744884|0.745042||1'
}

@test "bench-to-tsv fails a Google benchmark that never ran, and a log that tells of a crash" {
	run -1 bench-to-tsv <<<'{"benchmarks": [{"name": "a", "iterations": 0, "real_time": 0, "cpu_time": 0}]}'
	assert_cells 'status message' 'fail|it ran no iterations'
	rows=$'Benchmark  Time  CPU  Iterations\nKilled  3 ns  3 ns  100\nKilled 3 workers'
	run -0 bench-to-tsv <<<"$rows"
	for crash in 'Segmentation fault (core dumped)' 'run.sh: line 4:  77 Killed     ./bench' \
		"terminate called after throwing an instance of 'std::bad_alloc'"; do
		run -1 bench-to-tsv <<<"$rows"$'\n'"$crash"
		assert_equal "$(cells 'status message' | sort)" "fail|$crash"$'\npass|'
	done
}

@test "bench-to-tsv takes Google Benchmark's median when there are only aggregates" {
	run -0 bench-to-tsv <(grep -E '^Benchmark|/64_' "$BENCH/google.txt")
	assert_cells 'name time_ns' 'BM_Copy/64|34.9'
	run -0 bench-to-tsv <<-'EOF'
		{"benchmarks": [
		{"run_name":"A", "run_type":"aggregate", "aggregate_name":"mean", "real_time":9},
		{"run_name":"A", "run_type":"aggregate", "aggregate_name":"median", "real_time":2, "time_unit":"ms", "x":NaN},
		{"run_name":"B", "run_type":"iteration", "skipped":true, "skip_message":"no GPU"}]}
	EOF
	assert_cells 'name status time_ns' 'A|pass|2000000' 'B|skip|'
}

@test "bench-to-tsv puts Go's units in common ones" {
	run -0 bench-to-tsv <<<'BenchmarkA-8 10 2.5 ns/op 1.5 MB/s 3 misses/op 64 B/op 2 allocs/op 7 status'
	assert_table 'name|job|sample|status|message|time_ns|bytes_per_s|misses_per_op|allocated_bytes|allocation_count|status_counter|iteration|traits' \
		'BenchmarkA-8||1|pass||2.5|1500000|3|64|2|7|1|file=run'
}

@test "bench-to-tsv finds Go's results among a benchmark's own output" {
	run -0 bench-to-tsv "$BENCH/go-split-lines.txt"
	assert_equal "$(cells name time_ns | tail -n 1)" 'example.com/demo/a.BenchmarkChatty-2|22.59'
	run -0 --separate-stderr bench-to-tsv "$BENCH/go-verbose.txt"
	assert_cells sample 1 2 1 2 1 2 1 2
	assert_stderr_has 'BenchmarkSkipped was skipped'
}

@test "bench-to-tsv reports every way in which go test fails" {
	run -1 bench-to-tsv "$BENCH/go-failures.txt"
	assert_equal "$(outcomes | sed -n 's/|fail|/ /p' | sed 's|example.com/m/||')" \
		'BenchmarkFirstFails a_test.go:3: no input
a.BenchmarkLate-2 a_test.go:5: late
a.BenchmarkSub/bad a_test.go:7: sub broke
a.BenchmarkSub it failed
b.BenchmarkBoom panic: boom
c [build failed]
TestX d_test.go:3: test broke
e.BenchmarkExit-2 exit status 3'
	run -1 bench-to-tsv "$BENCH/go-events.jsonl"
	assert_cells 'status message' 'pass|' 'fail|panic: boom'
	run -1 bench-to-tsv < <(printf 'BenchmarkCut-2 \t 100\t 34.')
	assert_cells message 'the output ends before its result'
	run --separate-stderr bench-to-tsv < <(printf 'BenchmarkCut-2 \t 100\t 34.5 ns/op\t 8 B/')
	assert_trouble 'the file ends inside a result'
}

@test "bench-to-tsv reads perf stat in any locale and format" {
	run -0 bench-to-tsv "$BENCH"/perf-{plain-de_DE.txt,plain-en_US.txt,comma-de_DE.csv,json-de_DE.jsonl,semicolon-repeat.csv}
	assert_cells 'time_ns task_clock_ns page_faults cycles' '156616110|103720000|5029|' \
		'118524626|102720000|5048|' '|102800000|5072|' '|102982342|5055|' '|102680000|5131|'
}

@test "bench-to-tsv reads perf stat's hardware counters, CPUs and derived metrics" {
	run -0 bench-to-tsv <<-'EOF'
		 Performance counter stats for 'system wide':

		CPU0         1,23,45,678      cpu_core/cycles/u   #    3.1 GHz     ( +-  0.10% )  (49.97%)
		                                                  #    0.52 stalled cycles per insn
		CPU0                2.50 Joules power/energy-pkg/
		S0-D0-C1    2       1 024      dTLB-loads

		       1.5 seconds time elapsed
	EOF
	assert_cells 'name time_ns cpu_core_cycles_u power_energy_pkg_joules dtlb_loads' \
		'system wide [CPU0]||12345678|2.5|' 'system wide [S0-D0-C1]||||1024' 'system wide|1500000000|||'
	run -0 bench-to-tsv <<<$'CPU1,7,,cycles,web,500,50.00,1.2,GHz\nCPU1,,,,,,0.5,stalled cycles per insn'
	assert_cells 'name cycles' 'perf stat [CPU1] [web]|7'
}

@test "bench-to-tsv is not shifted by commas and quotes in perf's names" {
	for file in comma-per-thread.csv json-per-thread.jsonl; do
		run -0 bench-to-tsv "$BENCH/perf-$file"
		assert_equal "$(cells name status | sed 's/-[0-9]*]//')" \
			"$(printf 'perf stat [%s\n' 'q"x|pass' 'a,b|pass' 'io pool 2|pass' 'burn|skip')"
	done
	run -0 bench-to-tsv "$BENCH/perf-comma-event-with-commas.csv"
	assert_cells 'software_config_0_period_1000 time_ns user_ns' '102294327|103105675|71325000'
}

@test "bench-to-tsv makes a sample of each of perf's runs, table rows and intervals" {
	run -0 bench-to-tsv <(grep -v '^#' "$BENCH/perf-comma-output-file-append.csv")
	assert_cells 'page_faults iteration' '5152|1' '5007|2'
	run -0 bench-to-tsv "$BENCH/perf-plain-repeat-table.txt"
	assert_cells 'time_ns page_faults iteration' '103160000|5177|1' '102818000||2' '102927000||3'
	run -0 bench-to-tsv "$BENCH/perf-comma-interval-summary.csv"
	assert_cells page_faults 106 '' '' '' 4935 2535
	assert_equal "$(cells iteration | sort -u)" 1
}

@test "bench-to-tsv does not pass perf stat output that is cut or damaged" {
	run -1 bench-to-tsv <(head -n 6 "$BENCH/perf-plain-en_US.txt")
	assert_cells message 'the counts end before the elapsed time'
	run --separate-stderr bench-to-tsv <(sed '1s/102.68/n.a./' "$BENCH/perf-semicolon-repeat.csv")
	assert_trouble 'is not a count as perf stat prints it'
}

@test "bench-to-tsv fails a file without benchmarks, even among good ones" {
	: >empty.json
	printf 'PASS\nok  \texample.com/a\t0.1s\n' >none.txt
	run -1 bench-to-tsv empty.json "$SAMPLES/hyperfine.json" none.txt
	assert_equal "$(cells name status | uniq | paste -sd' ')" 'empty.json|fail base|pass cand|pass none.txt|fail'
	run -0 bench-to-tsv --no-fail empty.json
}

@test "bench-to-tsv names the cause of bad input" {
	run --separate-stderr bench-to-tsv <<<'Dear diary'
	assert_trouble 'the file starts with "Dear diary"'
	assert_stderr_has 'stdin:1: no benchmark found'
	run --separate-stderr bench-to-tsv <<<$'BenchmarkA \t1\tn/a ns/op\nBenchmarkB \t1\t2 ns/op'
	assert_trouble ':1: "1\tn/a ns/op" is not a count of iterations and a time'
	run --separate-stderr bench-to-tsv <(head -n 20 "$BENCH/google.json")
	assert_trouble ':21: the JSON ends early'
	run --separate-stderr bench-to-tsv <<<'{"results":[{"command":"x","times":["n/a"]}]}'
	assert_trouble 'times: "n/a" is not a number'
	run --separate-stderr bench-to-tsv < <(printf '{"results":%0100d' 0 | tr 0 '[')
	assert_trouble 'nesting too deep'
	run --separate-stderr bench-to-tsv <<<'{"benchmarks":["a"]}'
	assert_trouble 'benchmarks: "a" is not an object'
	run --separate-stderr bench-to-tsv < <(echo '{"results":['; yes '{},' | head -n 1100000)
	assert_trouble 'more than 1000000 objects'
}

@test "bench-to-tsv refuses a log with a second tool's results in it" {
	{ cat "$LOG" && printf 'goos: linux\nBenchmarkA-2\t10\t5 ns/op\n'; } >joined.log
	run -2 --separate-stderr bench-to-tsv joined.log
	assert_stderr_has '"goos: linux" starts a second format'
	run -2 --separate-stderr bench-to-tsv <(cat "$LOG" "$SAMPLES/hyperfine.json")
	assert_stderr_has 'starts a second format'
}

@test "bench-to-tsv reads Go's format with single blanks and any unit" {
	run -0 bench-to-tsv <<<$'BenchmarkSize 1 100 text-bytes\nBenchmarkA 10 5 ns/op'
	assert_table 'name|job|sample|status|message|time_ns|text_bytes|iteration|traits' \
		'BenchmarkSize||1|pass|||100|1|file=run' 'BenchmarkA||1|pass||5||1|file=run'
}

@test "bench-to-tsv names the benchmarks of the earliest BenchmarkDotNet JSON" {
	run -0 bench-to-tsv <<<'{"Benchmarks":[{"ShortInfo":"Text_Join","Statistics":{"Mean":7}}]}'
	assert_table 'name|job|sample|status|message|time_ns|iteration|traits' 'Text_Join||1|pass||7|1|file=run'
}

@test "bench-to-tsv fails a Go benchmark that was killed before another run was appended" {
	run -1 bench-to-tsv <<<$'pkg: a\nBenchmarkA-2 \tgoos: linux\npkg: b\nBenchmarkB-2 \t9\t5 ns/op'
	assert_equal "$(cells name status | tr '\t|' '  ' | xargs)" 'a.BenchmarkA-2 fail b.BenchmarkB-2 pass'
}

@test "bench-to-tsv does not lose a Google benchmark that has no median" {
	aggregate() {
		printf '{"context": {}, "benchmarks": [{"name": "a_%s", "run_name": "a", "run_type": "aggregate",
			"aggregate_name": "%s", "real_time": 7, "cpu_time": 6, "time_unit": "us"}]}' "$1" "$1"
	}
	run -0 bench-to-tsv <(aggregate mean)
	assert_cells 'name status time_ns' 'a|pass|7000'
	run --separate-stderr bench-to-tsv <(aggregate stddev)
	assert_trouble '"a" has a "stddev", but no run, median or mean'
}
