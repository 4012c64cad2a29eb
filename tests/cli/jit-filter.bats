load ../helpers
load ../events

started() { echo "$1 $2 145 $(fields MethodID="$3" MethodILSize="$4")"; }

# loaded TIME THREAD ID FLAGS NAME
loaded() { echo "$1 $2 143 $(method "$3" 0x1000 64 "$4" App "$5")"; }

@test "jit-filter pairs the start of a compilation with its load" {
	run -0 jit-filter <(events "$(started 1 1 5 20; loaded 3.5 1 5 0x188 Run)")
	assert_table 'time_ms|namespace|method|signature|tier|il_bytes|native_bytes|jit_ms' \
		'3.5000|App|Run|void  ()|QuickJitted|20|64|2.5000'
}

@test "jit-filter follows compilations that nest, and one method on two threads" {
	run -0 jit-filter <(events "$(started 1 1 5 10; started 2 2 5 10; started 3 1 6 20
		loaded 4 1 6 0x188 Inner; loaded 8 1 5 0x188 Outer; loaded 12 2 5 0x208 Outer)")
	assert_cells 'method tier jit_ms' 'Inner|QuickJitted|1.0000' 'Outer|QuickJitted|7.0000' \
		'Outer|OptimizedTier1|10.0000'
}

@test "jit-filter keeps a method whose start is missing, and leaves out precompiled and cold code" {
	run -0 jit-filter <(events "$(loaded 1 1 5 0x8 Hot; loaded 2 1 5 0x10000008 Cold; loaded 3 1 6 0 Ready)")
	assert_cells 'method tier il_bytes jit_ms' 'Hot|||'
}

@test "jit-filter copes with many compilations that never end" {
	run -0 jit-filter <(events "$(seq 3000 | sed 's/.*/1 1 145 {"MethodID":&,"MethodILSize":9}/'
		loaded 2 1 3000 0x8 Last)")
	assert_cells 'method jit_ms' 'Last|1.0000'
}

@test "jit-filter decodes escapes in names" {
	run -0 jit-filter <(events "$(loaded 1 1 5 0x8 'a\u0022\u0009\u00f6\ud83d\ude00\ud800z')")
	assert_cells method 'a"\tö😀�z'
}

@test "jit-filter chooses by time and process" {
	events "$(loaded 1 7/1 5 0x8 A; loaded 2 8/1 5 0x8 B; loaded 3 7/1 6 0x8 C)" >in.tsv
	run -0 jit-filter --pid 7 --from 2 in.tsv
	assert_cells method C
}

@test "jit-filter fails on a trace without JIT events" {
	pipeline "nettrace-to-tsv '$SAMPLES/base/1.nettrace.zst' | jit-filter"
	assert_trouble 'no JIT events; record them with'
}

@test "jit-filter gives a row for each compilation in a recorded trace, with or without --only jit" {
	nettrace-to-tsv --only jit "$SAMPLES/profile.nettrace.zst" | jit-filter >methods.tsv
	nettrace-to-tsv "$SAMPLES/profile.nettrace.zst" | jit-filter | cmp - methods.tsv
	run -0 nettrace-to-tsv --count --event MethodJittingStarted "$SAMPLES/profile.nettrace.zst"
	assert_equal "$(tsv-where 'jit_ms>0' methods.tsv | tail -n +2 | wc -l)" "$(cells count)"
}

@test "the manual's check fails a run that compiled only the framework" {
	events "1 1 143 $(method 1 0x1000 64 0x8 System.String Concat)" \
		"2 1 143 $(method 2 0x2000 64 0x8 BenchmarkDotNet.Engines.Engine Run)" \
		"3 1 143 $(method 3 0x3000 64 0x8 dynamicClass IL_STUB_PInvoke)" >in.tsv
	check=$(sed -n '/^  tsv-where .namespace/,/tsv-check/p' "$ROOT/man/jit-filter.1.md")
	pipeline "jit-filter in.tsv | $check"
	assert_failure 1
	assert_cells status fail
}
