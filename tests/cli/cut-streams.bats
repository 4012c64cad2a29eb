# A reader tells a finished stream of ours from a cut one. See CUT STREAMS in perfpipe-tsv(5).
# shellcheck disable=SC2016  # the scripts expand their own variables
load ../helpers

CUT='the input is cut short: the program that wrote it was killed'

# Passes on two rows from a named pipe that stays open, and notes its process id.
WRITER='echo $$ >pid; exec tsv-where "n>0" in'

feed_writer() {
	exec 6>in
	table n 1 2 >&6
}

@test "SIGKILL to a writer fails the reader of its pipe, after the whole rows" {
	mkfifo in
	(sh -c "$WRITER" | tsv-where 'n>0' >out 2>err) 3>&- &
	feed_writer
	await grep -q 2 out
	kill -KILL "$(<pid)"
	status=0
	wait $! || status=$?
	assert_equal "$status $(head -n 3 out | xargs)" '2 n 1 2'
	assert grep -q "stdin: $CUT" err
}

@test "a file whose writer was killed is refused, until it is written anew" {
	touch out
	setfattr -n user.test -v 1 out || lacking 'this file system has no extended attributes'
	mkfifo in
	sh -c "$WRITER" >out 3>&- &
	feed_writer
	await grep -q 2 out
	kill -KILL $!
	run --separate-stderr tsv-stats count out
	assert_trouble "out: $CUT"
	run -0 tsv-stats count < <(cat out)
	assert_table count 2

	table n 1 2 3 >out
	run -0 tsv-stats count out
	tsv-where 'n<3' < <(table n 1 2 3) >out
	run -0 tsv-stats count out
	assert_equal "$(getfattr -d out | grep -c perfpipe)" 0
}

@test "a finished writer does not vouch for one that was killed on the same pipe" {
	mkfifo in
	({ sh -c "$WRITER" || table 3 | tsv-where '3>0'; } | tsv-where 'n>0' >out 2>err) 3>&- &
	feed_writer
	await grep -q 2 out
	kill -KILL "$(<pid)"
	status=0
	wait $! || status=$?
	assert_equal "$status" 2
	assert grep -q "$CUT" err
}

@test "TERM in the middle of a write leaves whole rows and the failure line" {
	{ echo n; seq -f '%0300.0f' 20000; } >rows
	mkfifo out
	tsv-where 'n>0' rows >out 2>/dev/null 3>&- &
	exec 5<out
	read -r _ <&5
	await grep -q '^State:.S' "/proc/$!/status"
	kill -TERM $!
	cat <&5 >got
	assert_equal "$(tail -n 1 got)" '\! tsv-where: died of SIGTERM'
	assert_equal "$(head -n -1 got | awk '{ print length }' | uniq)" 300
}

needs_attributes() {
	touch probe
	setfattr -n user.test -v 1 probe || lacking 'this file system has no extended attributes'
}

# A script in which a writer gets KILL before it has written, while another writes a whole table.
ONE_OF_TWO='mkfifo a b; tsv-cat a & first=$!; exec 4>a; tsv-cat b 4>&- & exec 5>b
	kill -KILL $first; wait $first; printf "n\n1\n" >&5; exec 5>&-; wait $!'

@test "one of two writers that is killed before its first write fails the reader of a pipe" {
	pipeline "{ $ONE_OF_TWO; } | tsv-stats count"
	assert_trouble "$CUT"
	rm a b
	pipeline "{ ${ONE_OF_TWO/kill -KILL \$first; wait \$first;/}; kill -KILL \$first; } | tsv-stats count"
	assert_trouble "$CUT"
	pipeline '{ echo n; for i in 1 2 3 4 5 6; do tsv-cat --version & done; wait; } | tsv-stats count'
	assert_table count 6
}

@test "the same holds for a file, until it is written anew, even to the same size" {
	needs_attributes
	sh -c "$ONE_OF_TWO" >out
	run --separate-stderr tsv-stats count out
	assert_trouble "out: $CUT"
	# On an old kernel, a file's time may be too coarse for so quick a change.
	await sh -c 'touch probe; test probe -nt out'
	table n 2 >out
	run -0 tsv-stats count out
}

@test "a file that is cut by the limit of its size is refused" {
	needs_attributes
	{ echo n; seq 1000; } >in
	run -2 sh -c 'ulimit -f 1; exec tsv-cat in >out'
	run --separate-stderr tsv-stats count out
	assert_trouble "out: $CUT"
}

@test "a failure line is found after half a row, which is not used, and after a trace" {
	run --separate-stderr tsv-cat < <(printf 'n\n1\n2\\! earlier: it broke\n')
	assert_failure 2
	assert_table n 1 '\! earlier: it broke'
	run -0 tsv-cat < <(printf 'n\nfind . \\! -name a: b\n\\\\! earlier: it broke\n')
	{ zstd -dc "$SAMPLES/profile.nettrace.zst"; echo '\! earlier: it broke'; } >trace
	for script in 'gc-filter --partial trace' 'cat trace | gc-filter --partial'; do
		pipeline "$script"
		assert_trouble 'earlier: it broke'
	done
}

@test "a lone command that is stopped or crashes fails the reader of its output" {
	for script in '0.1 sleep 60' "60 sh -c 'echo n; kill -SEGV \$\$'"; do
		pipeline "launch-with-timeout --results row.tsv $script | cat | tsv-cat"
		assert_trouble 'the command did not run to its end'
	done
	pipeline "launch-with-timeout --results row.tsv 60 sh -c 'echo n; exit 1' | tsv-cat"
	assert_success
}
