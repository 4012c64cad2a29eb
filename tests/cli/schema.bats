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

# sizes SIDE BYTES [FOLDER] measures three libraries, the last of BYTES.
sizes() {
	mkdir "$1"
	head -c 100 /dev/zero >"$1/a.so"
	head -c 2000 /dev/zero >"$1/b.so"
	head -c "$2" /dev/zero >"$1/c.so"
	# shellcheck disable=SC2016
	(cd "$1" && tsv-each 'echo size_bytes; wc -c <"$file"' "${3:-.}"/*.so) >"$1.tsv"
}

@test "files that both sides have may be cases or runs, and an option says which" {
	sizes base 30000
	sizes cand 90000
	run --separate-stderr tsv-diff base.tsv cand.tsv
	assert_trouble 'give --key file for cases, or --runs file for runs'
	run -1 tsv-diff --key file base.tsv cand.tsv
	assert_cells verdict same same regression
	run tsv-diff --runs file base.tsv cand.tsv
	assert_cells 'metric n_base' 'size_bytes|3'
}

@test "that also holds for files of one name in two folders" {
	sizes base 30000 ../base
	sizes cand 90000 ../cand
	run --separate-stderr tsv-diff base.tsv cand.tsv
	assert_trouble '--runs file'
}

@test "gc-summary declares that its files are runs, through tsv-each" {
	cd "$SAMPLES" || return
	# shellcheck disable=SC2016
	run -0 tsv-each 'gc-filter "$file" | gc-summary' base/*.nettrace.zst
	assert_equal "$(cells traits | sort -u)" 'file=run gc_count=work'
}

@test "a declared role outranks a column's name, place and cells" {
	head='size|host|status|message|cpu|port|log|id|traits'
	stated='host=run port=id log=text id=metric'
	table "$head" "8|a|pass||10|80|1|5|$stated" "8|b|pass||10|81|1|5|$stated" >base.tsv
	table "$head" "8|c|pass||30|443|9|5|$stated" "8|d|pass||30|444|9|5|$stated" >cand.tsv
	run -1 tsv-diff base.tsv cand.tsv
	assert_cells 'size metric n_base verdict' '8|cpu|2|regression' '8|id|2|same'
	table 'size|n|traits' '1|5|size=key' '2|50|size=key' >plain.tsv
	run -0 tsv-diff plain.tsv plain.tsv
	assert_cells 'size metric' '1|n' '2|n'
}

@test "words do not outvote a measure's numbers" {
	table 'k|status|message|v|w' 'a|pass||slow|1' 'b|pass||slow|1' 'c|pass||3|1' >in.tsv
	run --separate-stderr tsv-diff in.tsv in.tsv
	assert_trouble 'in.tsv:2: v: "slow" is not a number'
}

@test "a direction survives tsv-where, tsv-cat, tsv-stats, tsv-lookup and tsv-each" {
	table 'name|note|traits' 'a|x|note=text' >notes.tsv
	# shellcheck disable=SC2016
	for step in 'tsv-where -c name,flops' 'tsv-cat --label host=h' 'tsv-stats --by name max:flops' \
		'tsv-lookup --key name notes.tsv' 'cat >t; tsv-lookup --key name --prefix p_ t notes.tsv' \
		'cat >t; tsv-each "cat \$file" t'; do
		table 'name|flops|traits' 'a|100|flops=higher' | sh -c "$step" >base.tsv
		table 'name|flops|traits' 'a|50|flops=higher' | sh -c "$step" >cand.tsv
		run tsv-diff base.tsv cand.tsv
		assert_equal "$step: $(cells verdict)" "$step: regression"
	done
}

@test "traits that say nothing of what is kept add no column" {
	table 'name|n|pid|traits' 'a|1|7|pid=id' 'b|2|8|n=higher' >in.tsv
	run -0 tsv-stats max:pid in.tsv
	assert_table max_pid 8
	run -0 tsv-where -c name,pid in.tsv
	assert_table 'name|pid' 'a|7' 'b|8'
	run --separate-stderr tsv-where -c name,n in.tsv
	assert_trouble 'in.tsv:3: this row says whether higher is better'
}

@test "files that only one side has are runs, unless they measure unlike things" {
	head='file|status|message|size_bytes'
	table "$head" 'a-1.0.so|pass||100' 'b-1.0.so|pass||101' 'c-1.0.so|pass||102' >base.tsv
	table "$head" 'a-1.1.so|pass||100' 'b-1.1.so|pass||101' 'c-1.1.so|pass||103' >alike.tsv
	sed 's/103/309/' alike.tsv >unlike.tsv
	run -0 tsv-diff base.tsv alike.tsv
	assert_cells 'verdict n_cand' 'same|3'
	run -1 tsv-diff base.tsv unlike.tsv
	assert_line --regexp 'fail.*--runs file.*unchecked'
}

@test "a first column of names may start with a number" {
	table 'name|n' '2048|1' 'chess|2' >in.tsv
	run -0 tsv-diff in.tsv in.tsv
	assert_cells 'name metric' '2048|n' 'chess|n'
}
