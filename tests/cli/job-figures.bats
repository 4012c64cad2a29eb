load ../helpers

GO='printf "pkg: x\nBenchmarkA-2 \t 1000\t 12 ns/op\t 8 B/op\t 1 allocs/op\n"'

# figures COMMAND... launches a job for each, with `launch` as further options, and reads their figures.
figures() {
	local variants=() command
	for command; do variants+=(--variant "v${#variants[@]}=$command"); done
	# shellcheck disable=SC2086  # a list of words
	job-matrix --iterations 1 "${variants[@]}" "${settings[@]}" |
		launch-with-timeout --quiet --no-fail ${launch---dir out} 60 | tsv-sort variant >rows.tsv
	run --separate-stderr job-figures rows.tsv
}

@test "job-figures reads a harness's output, and passes other rows on" {
	for launch in '--dir out' ''; do
		figures "$GO" "$GO >&2" 'echo {\"results\": [1]}' 'seq 9 | gzip' 'exit 3'
		assert_failure 1
		assert_cells 'name status time_ns main_metrics' 'x.BenchmarkA|pass|12|time_ns,allocated_bytes' \
			'x.BenchmarkA|pass|12|time_ns,allocated_bytes' '|pass||' '|pass||' '|fail||'
	done
}

@test "job-figures reads all of a long output, or says that it cannot" {
	figures "seq 9000; $GO; seq 9000"
	assert_cells time_ns 12
	launch='' figures "$GO; seq 20000"
	assert_cells status error
	assert_output --partial 'launch it with --dir'
}

@test "job-figures reads a file that the job wrote, but none that is old or another's too" {
	sh -c "$GO" >old.txt
	touch -d '1 hour ago' old.txt
	figures 'cp old.txt new.txt' 'wc old.txt'
	assert_cells 'status time_ns' 'pass|12' 'pass|'
	figures 'cp old.txt both.txt' 'cat old.txt >both.txt'
	assert_cells status error error
	assert_output --partial 'give each a file of its own'
}

@test "job-figures fails a harness that ran nothing, or whose output is damaged" {
	figures 'echo PASS; : -bench Typo' "$GO; printf 'BenchmarkB-2 \t 10\t x ns/op\n'"
	assert_failure 1
	assert_line --index 1 --partial 'it ran no benchmark'
	refute_output --partial $'\tpass\t'
}

@test "job-figures runs the suite's script in the job's folder" {
	mkdir app
	# shellcheck disable=SC2016  # the script's own variable
	settings=(--set cwd=app --set 'figures=printf "part\tsize_bytes\nall\t%s\n" "$(cat made "$dir/stdout.log" | wc -c)"')
	figures 'echo 12345 | tee made'
	assert_cells 'part status size_bytes main_metrics' 'all|pass|12|size_bytes'
	settings=(--set 'figures=exit 3')
	figures true
	assert_cells status error
}

@test "job-figures sums up the GCs of a traced job" {
	table 'name|status|message|wall_s|trace_file' "a|pass||1|$SAMPLES/base/1.nettrace.zst" \
		"b|pass||1|$SAMPLES/profile.nettrace.zst" >rows.tsv
	run -0 job-figures rows.tsv
	assert_equal "$(cells 'gc_count main_metrics' | head -n 1)" \
		'54|wall_s,gc_count,pause_total_ms,allocated_bytes,heap_peak_bytes'
}

@test "job-figures gives a case of Go's one name on any number of cores" {
	# shellcheck disable=SC2016  # a script for later
	go='for name in NAMES; do echo "Benchmark$name 9 5 ns/op"; done'
	figures "${go/NAMES/A-64 B/n-1-64}" "${go/NAMES/A B/n-1}" "${go/NAMES/A-2 A-8}" "${go/NAMES/B/n-65536}"
	assert_cells name BenchmarkA BenchmarkB/n-1 BenchmarkA BenchmarkB/n-1 BenchmarkA-2 BenchmarkA-8 \
		BenchmarkB/n-65536
}
