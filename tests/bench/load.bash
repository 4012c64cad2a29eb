# How the programs that hold their input grow, from a large real input to ten times that. Those that
# race a peer are in their own areas.

# stacks COUNT writes that many distinct stacks, which branch three ways at each level.
stacks() {
	seq "$1" | awk '{
		for (n = $1; n > 0; n = int(n / 3))
			printf "Shop.Orders.Step%d;", n % 3
		print "leaf", $1 % 9 + 1
	}'
}

gcs() {
	printf 'gc\tgen\ttype\tstart_ms\tpause_ms\tduration_ms\theap_before_bytes\theap_after_bytes'
	printf '\tallocated_bytes\tpromoted_bytes\n'
	seq "$1" | awk -v OFS='\t' '{ print $1, $1 % 3, "blocking", $1 * 20, $1 % 97 / 9, 11, $1 * 9, $1, 9, 1 }'
}

# commits COUNT writes a history of 500 cases, with three samples a commit.
commits() {
	printf 'name\tcommit\twall_s\n'
	seq "$1" | awk -v OFS='\t' '{ for (i = 0; i < 1500; i++) print "case" i % 500, "c" $1, 1 + rand() / 9 }'
}

results() {
	printf 'name\tstatus\tmessage\twall_s\n'
	seq "$1" | awk -v OFS='\t' '{ print "Suite.Case" $1, "pass", "", 1 + rand() }'
}

go_benchmarks() {
	seq "$1" | awk '{ print "BenchmarkCase" $1 % 9973 "-2", 1000, 100 + $1 % 7, "ns/op" } END { print "PASS" }'
}

# events COUNT EVENT writes the sample profile's events, and those of that name until there are COUNT.
events() {
	nettrace-to-tsv --stacks "$ROOT/tests/data/samples/profile.nettrace.zst" |
		awk -F '\t' -v count="$1" -v name="$2" '
			$6 == name { kept[kinds++] = $0 }
			$6 == "TraceEnd" { for (i = kinds; i < count; i++) print kept[i % kinds] }
			{ print }'
}

export -f stacks gcs commits results go_benchmarks events

# grows COMMAND COUNT MAKER [ARGUMENT] runs it on what MAKER writes for a tenth of COUNT, and for all.
grows() {
	local file=$3${4-}
	input "$file-$(($2 / 10))" "$3 $(($2 / 10)) ${4-}"
	input "$file-$2" "$3 $2 ${4-}"
	RUNS=3 scaling "$1, $2 ${4:-$3}" "$1 $file-$(($2 / 10))" "$1 $file-$2"
}

grows flame-emit 1000000 stacks
grows stack-fold 1000000 stacks
grows html-emit 600000 gcs
grows timeline-emit 600000 gcs
grows gc-summary 600000 gcs
grows 'html-emit --no-fail --along commit' 1000 commits
grows junit-emit 400000 results
grows markdown-emit 1000000 results
grows tsv-table 1000000 results
grows bench-to-tsv 1000000 go_benchmarks
grows stack-symbolize 2000000 events ThreadSample
grows jit-filter 1000000 events MethodLoadVerbose
