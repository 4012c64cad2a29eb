# The table tools and csv-to-tsv give the same output, errors and line numbers on any number of threads.
load ../helpers

# assert_alike COMMAND leaves its output and exit status in the file out, and its messages in err.
assert_alike() {
	local threads
	PERFPIPE_THREADS=1 sh -c "$1; echo \$?" >expected 2>expected-err
	for threads in 2 7; do
		PERFPIPE_THREADS=$threads sh -c "$1; echo \$?" >out 2>err
		cmp <(cat out err) <(cat expected expected-err) || fail "$1 on $threads threads: $(cat err)"
	done
}

@test "the table tools agree on any number of threads, up to a fault" {
	awk 'BEGIN {
		srand(1)
		print "name\ttime_ns"
		for (i = 0; i < 90000; i++)
			printf "some.rather.long.name\\t%d\t%d\n", rand() * 50, rand() * 999
	}' >rows.tsv
	sed '60001s/$/\textra/' rows.tsv >faulty.tsv
	table 'name|owner' 'some.rather.long.name\t7|me' >owners.tsv
	for command in 'tsv-cat --label a=b' 'tsv-calc x=time_ns/7' 'tsv-sort time_ns:down' 'tsv-lookup --key name owners.tsv'; do
		assert_alike "$command rows.tsv"
		assert_equal "$(wc -l <out) $(tail -n 1 out)" '90002 0'
		assert_alike "$command faulty.tsv"
		assert grep -q 'faulty.tsv:60001: the row has 3 cells' err
	done
}

@test "csv-to-tsv agrees on any number of threads, where quotes span lines and pieces" {
	awk 'BEGIN {
		print "name,note\r"
		for (i = 1; i <= 90000; i++) {
			if (i == 20000) {
				printf "long,\""
				for (k = 0; k < 30000; k++)
					print "looks,like a row"
				print "\"\r"
			} else {
				print "a 5\" disk " i "," (i > 70000 ? "\"one\ntwo,\"\"\nthree\"" : "\"a,b\"") "\r"
			}
		}
	}' >rows.csv
	assert_alike 'csv-to-tsv rows.csv'
	assert_equal "$(wc -l <out) $(tail -n 1 out)" '90002 0'
	tr -d '\n' <rows.csv >cr.csv
	assert_alike 'csv-to-tsv cr.csv'
	for fault in 'a,b,c|has 3 cells' '"a"b,c|follows a closing quote'; do
		sed "90000s/.*/${fault%|*}/" rows.csv >faulty.csv
		assert_alike 'csv-to-tsv faulty.csv'
		assert grep -q "faulty.csv:90000: .*${fault#*|}" err
	done
	for end in 'a,"b|a quote is never closed' '\! step: broke|broke'; do
		{ cat rows.csv && printf %s "${end%|*}"; } >faulty.csv
		assert_alike 'csv-to-tsv faulty.csv'
		assert grep -q "${end#*|}" err
	done
}
