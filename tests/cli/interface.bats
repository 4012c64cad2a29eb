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
