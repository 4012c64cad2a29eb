load ../helpers

setup_file() {
	cc -O0 -fno-omit-frame-pointer -o "$BATS_FILE_TMPDIR/wordfreq" "$DATA/perf/wordfreq.c"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	need perf xmllint
	perf record -q -N -e cpu-clock -o probe.data true 2>probe.log ||
		lacking "perf cannot record here: $(head -n 2 probe.log)"
	WORK=("$BATS_FILE_TMPDIR/wordfreq" 64 6)
}

# record OPTION... profiles the C program, whose hottest function is find_word.
record() {
	perf record -q -N -e cpu-clock -F 999 "$@" -- "${WORK[@]}"
}

hottest() {
	stack-fold --by function | tsv-top -n 1 self | tail -n 1 | cut -f 1
}

# assert_flame_graph FILE TEXT checks for well-formed SVG that names a frame.
assert_flame_graph() {
	xmllint --noout "$1"
	assert grep -qF "$2" "$1"
}

@test "one process, recorded without the CPU attribute, reaches a flame graph" {
	run -0 --separate-stderr launch-with-timeout --trace perf --dir out 1m "${WORK[@]}"
	recording=$(cells trace_file)
	run ! perf script -i "$recording" -F comm,cpu,ip
	assert_output --partial 'do not have CPU attribute'

	run -0 perf-script-normalize "$recording"
	assert_equal "$(cells cpu | sort -u)" ''
	assert_equal "$(hottest <<<"$output")" find_word
	stack-fold <<<"$output" | flame-emit >flame.svg
	assert_flame_graph flame.svg count_words
}

@test "a .NET program reaches a flame graph with its methods named" {
	need dotnet
	run -0 --separate-stderr launch-with-timeout --trace perf --dir out 2m \
		dotnet "$(dotnet_program workload)" settle_ms=0 spin_us=3000
	perf-script-normalize "$(cells trace_file)" | stack-fold --tidy --jit | flame-emit >flame.svg
	assert_flame_graph flame.svg 'Workload::Fibonacci'
}

@test "every sample is read, as perf's own report counts them" {
	record -g --sample-cpu -o perf.data
	expected=$(perf report -i perf.data --stdio --no-children -g none -F sample,sym -q |
		awk '$3 == "find_word" { print $1 }')
	run -0 stack-fold --by function --weight count <(perf-script-normalize perf.data)
	assert_equal "$(cells 'function self' | head -n 1)" "find_word|$expected"
}

@test "file mode gives the same rows from a path, a pipe and a compressed file" {
	record -g -o perf.data
	perf-script-normalize perf.data >rows.tsv
	assert_equal "$(hottest <rows.tsv)" find_word
	cmp rows.tsv <(perf-script-normalize < <(cat perf.data))
	cmp rows.tsv <(perf-script-normalize <(zstd -c perf.data))
}

@test "pipe mode is read as it is recorded, and from a file" {
	record -g -o - | tee pipe.data | perf-script-normalize >rows.tsv
	assert_equal "$(hottest <rows.tsv)" find_word
	cmp rows.tsv <(perf-script-normalize pipe.data)
}

@test "each set of fields gives the same stacks" {
	for mode in --call-graph=fp --no-buildid; do
		record "$mode" --sample-cpu -o perf.data
		perf-script-normalize perf.data | cut -f 8 >stacks.txt
		for fields in ip,sym comm,ip,sym,dso tid,period,ip,sym,symoff cpu,time,ip,sym,dso \
			comm,period,event,ip,sym +misc -time; do
			cmp stacks.txt <(perf script -i perf.data -F "$fields" | perf-script-normalize | cut -f 8)
		done
	done
}

@test "perf's failure on a cut file is ours, in either mode" {
	record -g -o perf.data
	head -c $(($(wc -c <perf.data) / 3)) perf.data >cut.data
	pipeline 'perf-script-normalize cut.data | stack-fold'
	assert_trouble 'cut.data: perf script '

	record -g -o - >pipe.data
	pipeline 'head -c -20 pipe.data | perf-script-normalize | stack-fold'
	assert_trouble 'stdin: '
}
