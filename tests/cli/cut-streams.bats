# A reader tells a finished stream of ours from a cut one. See CUT STREAMS in perfpipe-tsv(5).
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
