load ../helpers

@test "gc-diff proves the samples' larger heap to be a regression" {
	run -1 gc-diff "$SAMPLES/base" "$SAMPLES/cand"
	assert_cells 'metric verdict n_base n_cand' 'gc_count|same|5|5' 'pause_total_ms|regression|5|5' \
		'pause_p95_ms|regression|5|5' 'allocated_bytes|same|5|5' 'promoted_bytes|regression|5|5' \
		'heap_peak_bytes|regression|5|5'
}

@test "gc-diff passes a trace against itself" {
	run -0 gc-diff "$SAMPLES/base/1.nettrace.zst" "$SAMPLES/base/1.nettrace.zst"
	assert_cells verdict same same same same same same
}

@test "gc-diff fails a candidate that did no GC" {
	run -1 gc-diff "$SAMPLES/base" "$DATA/gc/net10-no-gc.nettrace.zst"
	assert_cells verdict suspect missing missing missing missing missing
}

@test "gc-diff fails when one trace on either side is cut, unless --partial" {
	cp -R "$SAMPLES/base" damaged
	zstd -dc damaged/1.nettrace.zst | head -c -1 >damaged/6.nettrace
	run -1 --separate-stderr gc-diff damaged "$SAMPLES/base"
	assert_output --partial 'damaged/6.nettrace'
	run -1 --separate-stderr gc-diff "$SAMPLES/base" damaged
	assert_output --partial 'cut short'
	run -0 --separate-stderr gc-diff --partial "$SAMPLES/base" damaged
}

@test "gc-diff refuses a missing path and a folder without traces" {
	run --separate-stderr gc-diff absent "$SAMPLES/cand"
	assert_trouble 'absent: No such file'
	mkdir empty
	run --separate-stderr gc-diff "$SAMPLES/base" empty
	assert_trouble 'empty: no *.nettrace'
}

@test "gc-diff finds traces in subfolders and passes over other files" {
	mkdir -p out/1 out/2
	cp "$SAMPLES/base/1.nettrace.zst" out/1/trace.nettrace
	cp "$SAMPLES/base/1.nettrace.zst" out/2/trace.nettrace
	touch out/1/stdout.log out/1/._trace.nettrace
	run -0 gc-diff --metric '^gc_count$' out out/1
	assert_cells 'n_base n_cand' '2|1'
}

@test "gc-diff takes any file name as text" {
	name=$'-it\'s $(touch ran) %s\\t\t\n.nettrace'
	cp -- "$SAMPLES/base/1.nettrace.zst" "$name"
	run -0 gc-diff -- "$name" "$name"
	assert [ ! -e ran ]
}

@test "gc-diff hands its options on" {
	run -0 gc-diff -j 2 --metric '^gen1_promoted_mean_bytes$' --threshold 500% "$SAMPLES/base" "$SAMPLES/cand"
	assert_cells 'metric verdict' 'gen1_promoted_mean_bytes|same'
	run -0 gc-diff --metric peak --floor 1e9 "$SAMPLES/base" "$SAMPLES/cand"
	run -0 gc-diff --fail-on missing "$SAMPLES/base" "$SAMPLES/cand"
	run -0 gc-diff --no-fail "$SAMPLES/base" "$SAMPLES/cand"
}

@test "gc-diff and the pipeline that --show prints both run without the programs on PATH" {
	ln -s "$BUILD/bin/gc-diff" link
	PATH=/usr/bin:/bin run -1 ./link "$SAMPLES/base" "$SAMPLES/cand"
	direct=$output
	PATH=/usr/bin:/bin ./link --show "$SAMPLES/base" "$SAMPLES/cand" >shown.sh
	PATH=/usr/bin:/bin run -1 sh shown.sh
	assert_output "$direct"
	assert_output --partial heap_peak_bytes
}

@test "gc-diff aligns its table on a terminal, with the same exit status" {
	NO_COLOR=1 run -1 script -qec "gc-diff '$SAMPLES/base' '$SAMPLES/cand'" /dev/null
	assert_output --regexp 'heap_peak_bytes +regression +25.5 MiB +48.7 MiB'
}

@test "gc-diff reads one side from standard input" {
	run -0 gc-diff "$SAMPLES/base/1.nettrace.zst" - < <(zstd -dc "$SAMPLES/base/1.nettrace.zst")
	assert_cells verdict same same same same same same
	run --separate-stderr gc-diff - - </dev/null
	assert_trouble 'only one of BASE and CAND'
}
