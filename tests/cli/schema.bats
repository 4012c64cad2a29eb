# Every program gives a column the same role and unit. See COLUMNS in perfpipe-tsv(5).
load ../helpers

@test "a timeout stays bad in every program once message is cut away" {
	table 'name|status|wall_s' 'quick|pass|1' 'hung|timeout|2' >in.tsv
	for step in tsv-table markdown-emit html-emit junit-emit 'tsv-check "wall_s<5"'; do
		run sh -c "$step in.tsv"
		((status == 1)) || fail "$step: $status"
	done
	run --separate-stderr tsv-stats count in.tsv
	assert_trouble 'a row with the status timeout'
	run -0 tsv-where 'wall_s<2' in.tsv
	assert_cells name quick hung
	run -0 tsv-top -n 1 --smallest wall_s in.tsv
	assert_cells name quick hung
}

@test "a status of other words is a plain column" {
	table 'url|status|n' '/a|200|1' '/b|404|2' >in.tsv
	for step in tsv-table markdown-emit html-emit 'tsv-check "n<5"' 'tsv-stats count' 'tsv-top n'; do
		run -0 sh -c "$step in.tsv"
	done
}

@test "a count of a column's cells has no unit" {
	run -0 tsv-table < <(table 'count_pause_ms|distinct_size_bytes|count_per_s' '3|3|3')
	assert_equal "$(xargs <<<"${lines[1]}")" '3 3 3/s'
}

@test "a sample's label and an identifier are shown as they are" {
	run -0 tsv-table < <(table 'seed|pid|n' '1234567|1234567|1234567')
	assert_equal "$(xargs <<<"${lines[1]}")" '1234567 1234567 1,234,567'
}

@test "a row's traits give a unit and a direction, through a comparison to its table" {
	table 'name|work|traits' 'a|2000|work=ns work=higher' >base.tsv
	table 'name|work|traits' 'a|4000|work=ns work=higher' >cand.tsv
	run -0 tsv-table base.tsv
	assert_equal "$(xargs <<<"$output")" 'name work a 2 µs'
	run -0 tsv-diff base.tsv cand.tsv
	assert_cells 'verdict traits' 'improvement|work=ns work=higher'
	run -0 tsv-table <<<"$output"
	assert_output --regexp '2 µs +4 µs +\+2 µs +\+100%'
}

@test "every report prints a percentage alike" {
	table 'name|n' 'a|54' >base.tsv
	table 'name|n' 'a|52' >cand.tsv
	for emitter in tsv-table markdown-emit html-emit; do
		run -0 "$emitter" < <(tsv-diff base.tsv cand.tsv)
		assert_output --partial '-3.7%'
	done
}

@test "a stack too wide for a table keeps its leaf" {
	run -0 tsv-table --cell-width 12 < <(table stack 'main;outer;inner;Render' 'main;Parse')
	assert_output $'stack\n…nner;Render\nmain;Parse'
}
