# What was released keeps working. tests/interface/facts explains the record.
load ../helpers

RECORD=$ROOT/tests/interface/record.tsv
VERSION_1=$ROOT/tests/interface/version-1

setup_file() {
	"$ROOT/tests/interface/facts" >"$BATS_FILE_TMPDIR/facts"
}

# broken FACTS prints the lines of the record that no longer hold.
broken() {
	awk -F '\t' 'NR == FNR { holds[$0]; header[$2] = $1 == "header" ? $3 " " : header[$2]; next }
		!($0 in holds) && !($1 == "header" && index(header[$2], $3 " ") == 1)' "$1" "$RECORD"
}

@test "every program, option, column, verdict and exit status of the record still holds" {
	assert_equal "$(broken "$BATS_FILE_TMPDIR/facts")" ''
}

@test "a renamed column and a lost option are noticed" {
	sed 's/ pinned_objects/ pinned_count/; /tsv-top.--smallest/d' "$BATS_FILE_TMPDIR/facts" >facts
	run broken facts
	assert_line --partial $'header\tgc-filter'
	assert_line $'option\ttsv-top\t--smallest'
}

@test "the record lacks nothing: append these lines to it" {
	assert_equal "$(grep -vxFf "$RECORD" "$BATS_FILE_TMPDIR/facts")" ''
}

# version-1/commands says how that release made some of its files from the others.
@test "files of version 1 give the results that they gave then" {
	cd "$VERSION_1" || return
	while IFS=$'\t' read -r name command; do
		run sh -c "$command" </dev/null
		((status <= 1)) || fail "$command: $output"
		# Wording may change, and allocated_bytes is among the corrections in perfpipe(7).
		columns=$(head -n 1 "$name.tsv" | tr '\t' '\n' | grep -vxE 'message|allocated_bytes' | paste -sd ' ')
		assert_equal "$name: $(cells "$columns")" "$name: $(output=$(<"$name.tsv") cells "$columns")"
	done <commands
}

@test "tables of version 1 are read whole" {
	for file in "$VERSION_1"/*.tsv*; do
		first=$(zstd -dcf "$file" | head -n 1 | cut -f 1)
		tsv-where "$first~" "$file" | cmp - <(zstd -dcf "$file")
	done
	for name in results benchmarks summaries checks comparison; do
		rows=$(($(wc -l <"$VERSION_1/$name.tsv") - 1))
		assert_equal "$name $(junit-emit --no-fail "$VERSION_1/$name.tsv" | grep -c '<testcase')" "$name $rows"
		for emitter in tsv-table markdown-emit html-emit; do
			run -0 "$emitter" --no-fail "$VERSION_1/$name.tsv"
		done
	done
}

@test "jobs of version 1 run as they ran then" {
	run -1 launch-with-timeout --quiet 5 <"$VERSION_1/jobs.tsv"
	columns='benchmark config variant iteration status exit_code'
	assert_equal "$(cells "$columns")" "$(output=$(<"$VERSION_1/results.tsv") cells "$columns")"
}

@test "a comparison of version 1 keeps the note that is in its message" {
	run -1 tsv-table < <(table 'metric|status|message|verdict|base|cand' 'n|fail|up 100% from 1 to 2; one sample a side|regression|1|2')
	assert_line '[1] one sample a side'
}

# The release before roles were declared stored these. All but the last two came through tsv-each.
@test "tables of version 1.1 get the roles that their producers declare today" {
	cd "$VERSION_1.1" || return
	run -1 tsv-diff --metrics gc_count,heap_peak_bytes summaries-base.tsv summaries-cand.tsv
	assert_cells 'n_base status' '5|pass' '5|fail'
	run -1 tsv-diff gcs-base.tsv gcs-cand.tsv
	assert_cells 'metric n_base status' 'gen|2|pass' 'pause_ms|2|fail'
	run -1 tsv-diff benchmarks-base.tsv benchmarks-cand.tsv
	assert_cells 'metric n_base verdict' 'time_ns|5|same' 'flops|5|regression'
	run -2 tsv-diff sizes-base.tsv sizes-cand.tsv
	run -1 tsv-diff --key file sizes-base.tsv sizes-cand.tsv
	assert_cells verdict same same regression
	run -0 tsv-diff --by variant seeds.tsv
	assert_cells 'metric n_base' 'wall_s|3' 'user_s|3' 'sys_s|3' 'max_rss_bytes|3'
	run -1 tsv-diff --by variant --metrics wall_s files.tsv
	assert_cells 'file verdict' 'a.json|same' 'b.json|failed'
}

@test "fewer contexts in a stored SuperPMI table are still a regression" {
	run -1 tsv-diff --by variant --metrics contexts < <(sed '3s/210455/100000/' "$VERSION_1.1/superpmi.tsv")
	assert_cells verdict regression same same
}

@test "a stored table is compared with one of today" {
	cd "$SAMPLES" || return
	# shellcheck disable=SC2016
	run -0 tsv-diff "$VERSION_1.1/summaries-base.tsv" <(tsv-each 'gc-filter "$file" | gc-summary' base/*.zst)
	assert_equal "$(cells 'n_base n_cand verdict' | sort -u)" '5|5|same'
	run -1 tsv-diff <(table 'name|job|sample|status|message|flops' 'Sum||1|pass||1000') \
		<(printf 'BenchmarkSum 1 200 ns/op 500 flops\nPASS\n' | bench-to-tsv | sed s/BenchmarkSum/Sum/) --metrics flops
	assert_cells verdict regression
	run -0 tsv-diff "$VERSION_1/stacks.tsv" <(stack-fold "$VERSION_1/samples.tsv.zst" | tsv-top -n 20 weight)
	assert_equal "$(cells verdict | sort -u)" same
}
