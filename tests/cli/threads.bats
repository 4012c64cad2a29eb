# Output, errors and their line numbers are the same on any number of threads.
load ../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	awk 'BEGIN {
		srand(1)
		print "name\tstatus\tmessage\ttime_ns"
		for (i = 0; i < 90000; i++)
			printf "case\\t%d\tpass\t\t%.6f\n", i % 3 ? rand() * 50 : i, rand() * 10 ^ (i % 12)
	}' >rows.tsv
	sed '60001s/[^\t]*$/oops/; 80001s/$/\textra/' rows.tsv >faulty.tsv
	sed '40001s/.*/\t\t\t/; 70001s/.*/\t\t\t/' rows.tsv >gaps.tsv
}

commands() {
	cat <<-'END'
		tsv-where 'time_ns>1ms' 'name~[1-4]$'
		tsv-stats --by name count sum:time_ns p95:time_ns stddev:time_ns distinct:time_ns
	END
}

# assert_alike FILE... leaves the last command's messages in the file err.
assert_alike() {
	local command threads
	cd "$BATS_FILE_TMPDIR" || return
	while read -r command; do
		PERFPIPE_THREADS=1 sh -c "$command $*; echo \$?" >expected 2>expected-err
		for threads in 2 7; do
			PERFPIPE_THREADS=$threads sh -c "$command $*; echo \$?" >out 2>err
			cmp <(cat out err) <(cat expected expected-err) || fail "$command on $threads threads: $(cat err)"
		done
	done < <(commands)
}

@test "results are the same on any number of threads, and from a pipe" {
	assert_alike rows.tsv rows.tsv
	assert_equal "$(tail -n 1 out)" 0
	assert_equal "$(tsv-stats count sum:time_ns rows.tsv)" "$(tsv-stats count sum:time_ns < <(cat rows.tsv))"
	PERFPIPE_THREADS=3 tsv-where 'time_ns>=0' rows.tsv | cmp - rows.tsv
}

@test "the first fault is reported, after the rows before it" {
	assert_alike faulty.tsv
	assert grep -q 'faulty.tsv:60001: time_ns: "oops" is not a number' err
	PERFPIPE_THREADS=3 tsv-where 'time_ns>=0' faulty.tsv 2>/dev/null | head -n -1 | cmp - <(head -n 60000 rows.tsv)
}

@test "a warning comes once, with its first line" {
	assert_alike gaps.tsv
	assert_equal "$(cut -d ' ' -f 2-3 err)" 'gaps.tsv:40001: ignoring'
}

@test "a bad number of threads is refused" {
	PERFPIPE_THREADS=0 run --separate-stderr tsv-stats count "$BATS_FILE_TMPDIR/rows.tsv"
	assert_trouble 'PERFPIPE_THREADS: "0" is not a whole number from 1 to 256'
}

@test "a comparison is the same on any number of threads" {
	cd "$BATS_FILE_TMPDIR" || return
	awk 'NR == 1 || NR % 7' rows.tsv >fewer.tsv
	for absent in missing zero; do
		PERFPIPE_THREADS=1 tsv-diff --no-fail --absent $absent rows.tsv fewer.tsv >expected
		PERFPIPE_THREADS=5 tsv-diff --no-fail --absent $absent rows.tsv fewer.tsv | cmp - expected
	done
	PERFPIPE_THREADS=5 run -1 sh -c 'tsv-diff rows.tsv fewer.tsv >out'
	assert_equal "$(wc -l <out)" "$(cut -f 1 rows.tsv | sort -u | wc -l)"
}
