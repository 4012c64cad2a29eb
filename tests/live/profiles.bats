load ../helpers

@test "a JFR recording gives the methods that compute, allocate and wait" {
	need java javac jfr
	javac -d . "$DATA/profiles/Waits.java"
	java -XX:StartFlightRecording=filename=run.jfr,settings=profile Waits
	zstd <run.jfr | profile-to-tsv >samples.tsv
	for pair in cpu:compute alloc_space:allocate delay:rest; do
		run -0 --separate-stderr stack-fold --event "${pair%:*}" --callees '^Waits.main$' samples.tsv
		assert_line --regexp "^Waits.${pair#*:}"$'\t'
	done
	head -c 50000 run.jfr >cut.jfr
	run --separate-stderr profile-to-tsv cut.jfr
	assert_trouble 'jfr could not read the recording'
}

@test "the stacks of callgrind and cachegrind add up to their totals" {
	need valgrind
	valgrind -q --tool=callgrind --dump-instr=yes --collect-jumps=yes --callgrind-out-file=calls sort "$DATA/formulas.txt"
	valgrind -q --tool=cachegrind --cachegrind-out-file=cache sort "$DATA/formulas.txt"
	for file in calls cache; do
		assert_equal "$(stack-fold --event Ir "$file" | awk -F '\t' '{ sum += $2 } END { printf "%.0f", sum }')" \
			"$(awk '/^(summary|totals):/ { sum = $2 } END { print sum }' "$file")"
		sed '$d' "$file" >short
		run --separate-stderr profile-to-tsv short
		assert_trouble 'ends before its totals'
	done
}

@test "stack-diff finds an inlined function and its line in perf.data, unless the program has changed" {
	need perf addr2line
	cp "$ROOT/tests/live/slower/app.c" .
	cc -O2 -g app.c -o app
	for passes in 1 7; do
		PASSES=$passes perf record -q -N -e cpu-clock -F 999 --call-graph dwarf -o "$passes.data" ./app ||
			lacking 'perf cannot record here'
	done
	run --separate-stderr stack-diff 1.data 7.data
	assert_regex "$(cells 'function source' | head -n 1)" '^second\|/.*app.c:1[45]$'
	touch app
	run --separate-stderr stack-diff 1.data 7.data
	assert_stderr_has 'app has changed since the recording'
}
