# shellcheck disable=SC2154  # bats sets $stderr
load ../helpers

gcs() {
	table 'gc|gen|reason|pause_ms' '1|0|AllocSmall|0.5' '2|1|AllocLarge|10' '3|2|Induced|'
}

@test "tsv-where keeps the rows that meet every condition" {
	run -0 tsv-where 'gen>=1' 'reason~^Alloc' <(gcs)
	assert_table 'gc|gen|reason|pause_ms' '2|1|AllocLarge|10'
}

@test "tsv-where knows each operator" {
	gcs >in.tsv
	for case in 'gen=1 2' 'gen!=1 1,3' 'gen<1 1' 'gen<=1 1,2' 'gen>1 3' 'gen>=1 2,3' \
		'reason~Large 2' 'reason!~Alloc 3' 'reason=Induced 3' 'pause_ms=1e1 2' 'pause_ms>gen 1,2'; do
		run -0 tsv-where "${case% *}" in.tsv
		assert_equal "${case% *} $(cells gc | paste -sd,)" "$case"
	done
}

@test "tsv-where takes an empty cell as not measured, not as zero" {
	run -0 tsv-where 'pause_ms<1' <(gcs)
	assert_cells gc 1
	run -0 tsv-where 'pause_ms=' <(gcs)
	assert_cells gc 3
}

@test "tsv-where compares 64-bit integers exactly" {
	run -0 tsv-where 'n>18446744073709551614' <(table n 18446744073709551614 18446744073709551615)
	assert_table n 18446744073709551615
}

@test "tsv-where writes the header when no row is kept" {
	run -0 tsv-where gen=7 <(gcs)
	assert_table 'gc|gen|reason|pause_ms'
}

@test "tsv-where --columns picks and orders columns" {
	run -0 tsv-where --columns reason,gc gen=0 <(gcs)
	assert_table 'reason|gc' 'AllocSmall|1'
}

@test "tsv-where does not turn a cell into a failure line by moving it" {
	table 'a|b' 'x|\! y' >in.tsv
	pipeline 'tsv-where --columns b,a in.tsv | tsv-where "b~^.! y"'
	assert_success
	assert_cells a x
}

@test "tsv-where keeps a bad row under a condition on a measure" {
	run -0 tsv-where 'wall_s>100' "$SAMPLES/results.tsv"
	assert_cells 'benchmark status' 'render|timeout'
}

@test "tsv-where drops a bad row by a label or by status" {
	run -0 tsv-where benchmark=parse iteration=1 "$SAMPLES/results.tsv"
	assert_cells status pass pass
	run -0 tsv-where status=pass benchmark=render "$SAMPLES/results.tsv"
	assert_cells variant base
}

@test "tsv-where fails when --columns would hide a bad row" {
	run --separate-stderr tsv-where --columns wall_s "$SAMPLES/results.tsv"
	assert_trouble 'results.tsv:7: a row with the status timeout ("no exit after 10s") would'
	run --separate-stderr tsv-where --columns n < <(printf 'n\tstatus\tmessage\n1\tfail\t\n')
	assert_trouble 'stdin:2: a row with the status fail would be lost'
}

@test "tsv-where names a word among numbers" {
	run --separate-stderr tsv-where 'n>1' < <(table n 2 n/a)
	assert_trouble 'stdin:3: n: "n/a" is not a number'
}

@test "tsv-where refuses what is not a condition" {
	for condition in '>1' 'gen=>1' 'gen!1'; do
		run --separate-stderr tsv-where "$condition" <(gcs)
		assert_trouble "\"$condition\" is not a column, one of"
	done
	run --separate-stderr tsv-where 'gen>old' <(gcs)
	assert_trouble '"old" is neither a number nor a column'
	run --separate-stderr tsv-where 'reason~(' <(gcs)
	assert_trouble 'bad pattern "("'
}

@test "tsv-where gives up on a pattern that backtracks without end" {
	run --separate-stderr tsv-where 'a~^(a+)+$' < <(table a aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab)
	assert_trouble 'stdin:2: a: the pattern "^(a+)+$" backtracks too much'
}

@test "tsv-where matches characters beyond ASCII, and next to invalid bytes" {
	run -0 tsv-where 'a~^\S+$' 'b~end$' <(table 'a|b' $'4.2μs|\xff end')
	assert_cells a 4.2μs
}

@test "tsv-where gives up on a search that is slow from every starting point" {
	run --separate-stderr tsv-where 'a~(?:0|1)+=\d' < <(printf 'a\n%01000000d=\n' 0)
	assert_trouble 'backtracks too much'
}

@test "tsv-where converts a unit to the column's" {
	table 'name|pause_ms|heap_bytes|ops_per_s' 'a|1100|2147483648|1500' 'b|1100.5|2000000001|999' >in.tsv
	for test in 'pause_ms>1.1s b' 'pause_ms=1.1s a' 'pause_ms<=1100000us a' 'heap_bytes<2GiB b' \
		'heap_bytes>=2gib a' 'heap_bytes>2GB a,b' 'ops_per_s>1k/s a'; do
		run -0 tsv-where "${test% *}" in.tsv
		assert_equal "$test: $(cells name | paste -sd ,)" "$test: ${test#* }"
	done
}

@test "tsv-where takes a row's unit from its traits" {
	run -0 tsv-where 'weight>1ms' < <(table 'weight|traits' '2|weight=ms' '2|weight=ns')
	assert_table 'weight|traits' '2|weight=ms'
}

@test "tsv-where refuses a unit of another kind, and compares a name such as 5s as text" {
	table 'name|wall_s|n' '5s|1|1' >in.tsv
	run --separate-stderr tsv-where 'wall_s>2MiB' in.tsv
	assert_trouble 'the unit of "2MiB" does not fit the column'"'"'s, which is s'
	run --separate-stderr tsv-where 'n>2s' in.tsv
	assert_trouble 'which is none'
	run -0 tsv-where name=5s in.tsv
	assert_cells name 5s
}

@test "tsv-where refuses a word that is no status or verdict" {
	table 'name|status|message|verdict' 'a|fail||regression' >in.tsv
	for condition in status=failed status!=FAIL verdict=regressed; do
		run --separate-stderr tsv-where "$condition" in.tsv
		assert_trouble "$condition: a "
	done
}

@test "tsv-where warns of a condition that can hardly mean what it says" {
	table 'name|status|message|verdict|n' 'a=b|pass||same|1' >in.tsv
	for condition in 'name="a"' "name~'a'" \
		'name=a && n=1' 'name=a and n>1' 'name=a,n=1' 'name!==a'; do
		run -0 --separate-stderr tsv-where "$condition" in.tsv
		assert_stderr_has "tsv-where: $condition: "
	done
	run -0 --separate-stderr tsv-where name=a=b status=pass verdict=same 'status~^pa' in.tsv
	assert_equal "$stderr" ''
	assert_cells n 1
}

@test "tsv-where finds a pattern anywhere in a long cell, and only where it is" {
	for place in 0 4093 4094 4095 4096 4097 20000; do
		printf '%d\t%*sx=é€y%*s\n' "$place" "$place" '' $((20000 - place)) ''
	done | cat <(table 'place|text') - >in.tsv
	for pattern in 'é€y' '€y' '(?<=x=)é' '^ *x' '\w+=' '( |x)*='; do
		assert_equal "$pattern $(tsv-where "text~$pattern" in.tsv | wc -l)" "$pattern 8"
	done
	for pattern in '\G€' 'x.*(*SKIP)(*F)|€' '^€'; do
		assert_equal "$pattern $(tsv-where "text~$pattern" in.tsv | wc -l)" "$pattern 1"
	done
}

@test "tsv-where matches a group that repeats a hundred thousand times" {
	run -0 tsv-where 'a~^(0|1)+=$' --columns n < <(printf 'n\ta\n1\t%0100000d=\n' 0)
	assert_table n 1
}
