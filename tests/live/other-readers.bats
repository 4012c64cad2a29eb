# Miller and DuckDB read our tables, and we read what they write.
load ../helpers

# Every escape, a backslash that is none, quotes, an empty cell, and the largest count.
awkward() {
	table 'name|note|n' 'tab\there|line\nfeed|1' 'return\r|C:\\temp|18446744073709551615' \
		'say "hi", twice|é😀|-2.5' 'C:\x||4' |
		tsv-stats --by name,note sum:n
}

@test "a table goes through Miller and back unchanged" {
	need mlr
	awkward >ours.tsv
	mlr --tsv cat ours.tsv | cmp - ours.tsv
	mlr --itsv --ojson cat ours.tsv | mlr --ijson --otsv cat | cmp - ours.tsv
}

@test "Miller takes our escapes to mean what we do" {
	need mlr jq
	awkward | mlr --itsv --ojson cat >cells.json
	run -0 jq -c 'map(.name, .note)' cells.json
	assert_output '["tab\there","line\nfeed","return\r","C:\\temp","say \"hi\", twice","é😀","C:\\x",""]'
}

@test "we take Miller's escapes to mean what it does" {
	need mlr
	printf '%s' '{"name": "a\tb\nc", "n": 1}' | mlr --ijson --otsv cat >theirs.tsv
	run -0 tsv-where "name=$(printf 'a\tb\nc')" --columns n theirs.tsv
	assert_table n 1
}

@test "tsv-stats agrees with Miller" {
	need mlr
	mlr --otsv seqgen --start 1 --stop 1000 'then' put '$g = $i % 7; $v = $i * $i % 1013 / 4' >in.tsv
	run -0 tsv-stats --by g {count,sum,min,max,median,p75}:v in.tsv
	assert_equal "$(tail -n +2 <<<"$output")" \
		"$(mlr --tsv --headerless-tsv-output stats1 -i -g g -f v -a count,sum,min,max,p50,p75 in.tsv)"
}

@test "DuckDB reads every row and cell, leaving escapes as they stand" {
	need duckdb
	awkward >ours.tsv
	duckdb -c "COPY (FROM read_csv('ours.tsv', delim = '\t', quote = '', header = true,
		all_varchar = true)) TO 'back.tsv' (DELIMITER '\t', QUOTE '')"
	cmp back.tsv ours.tsv
}

@test "DuckDB reads a comparison, with numbers as numbers and empty cells as NULL" {
	need duckdb
	tsv-diff --no-fail --by variant --metric wall_s "$SAMPLES/results.tsv" >diff.tsv
	run -0 duckdb -list -noheader -c "SELECT benchmark, base * 2, pct IS NULL
		FROM read_csv('diff.tsv', delim = '\t', quote = '')"
	assert_output $'parse|3.01|false\nrender|0.62|true'
}
