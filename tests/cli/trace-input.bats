# A program that reads events also takes the trace itself.
load ../helpers

TRACE=$SAMPLES/profile.nettrace.zst

@test "a filter gives the same rows for a trace as for its events" {
	for filter in gc-filter jit-filter stack-symbolize 'stack-symbolize --event Exception'; do
		nettrace-to-tsv --stacks "$TRACE" | $filter >expected
		(($(wc -l <expected) > 1))
		$filter "$TRACE" | cmp - expected
	done
}

@test "a trace may be plain or packed, and come from a file, standard input or a pipe" {
	nettrace-to-tsv "$TRACE" | gc-filter >expected
	zstd -dc "$TRACE" >./-plain
	gc-filter -- -plain | cmp - expected
	gc-filter <./-plain | cmp - expected
	gc-filter <"$TRACE" | cmp - expected
	gzip <./-plain | gc-filter | cmp - expected
	gc-filter <(cat ./-plain) | cmp - expected
	PATH=/nowhere "$BUILD/bin/gc-filter" "$TRACE" >alone
	cmp alone expected
}

@test "a cut trace fails, and --partial gives the GCs before the cut" {
	zstd -dc "$SAMPLES/base/1.nettrace.zst" | head -c -1 >cut.nettrace
	for command in 'gc-filter cut.nettrace' 'cat cut.nettrace | gc-filter'; do
		pipeline "$command"
		assert_trouble 'the trace is cut short'
		pipeline "$command --partial"
		assert_success
		assert_stderr_has 'the trace is cut short'
		assert_equal "${#lines[@]}" 55
	done
	pipeline 'gc-filter --partial cut.nettrace | gc-summary'
	assert_cells message 'the trace is incomplete, so GCs may be missing'
}

@test "damage to the packing of a piped trace fails, even after the trace's end" {
	head -c -2 "$SAMPLES/base/1.nettrace.zst" >cut.zst
	pipeline 'cat cut.zst | gc-filter'
	assert_trouble 'bad zstd data'
	pipeline 'cat cut.zst | gc-filter --partial'
	assert_success
}

@test "the last event before a lull comes out without a further event" {
	zstd -dc "$SAMPLES/base/1.nettrace.zst" >whole
	# The sequence point, which would settle the order, is kept back with its 15-byte preamble.
	lull=$(grep --byte-offset --only-matching --text SPBlock whole | tail -n 1 | cut -d : -f 1)
	last=$(nettrace-to-tsv --no-marks whole | tail -n 1 | cut -f 1)
	mkfifo trace rows
	nettrace-to-tsv trace >rows 2>&1 3>&- &
	exec {from}<rows {to}>trace
	head -c $((lull - 15)) whole >&"$to" &
	timeout 20 grep --quiet "^$last" <&"$from"
}

@test "a filter says when nettrace-to-tsv is not beside it" {
	cp "$BUILD/bin/gc-filter" .
	run --separate-stderr ./gc-filter "$TRACE"
	assert_trouble '/nettrace-to-tsv: No such file'
}
