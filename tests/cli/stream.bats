# The stream of perfpipe-tsv(5), seen through tsv-where.
load ../helpers

clean() {
	table 'name|n' 'a|1' 'b|2'
}

assert_reads_as_clean() {
	run -0 --separate-stderr tsv-where 'n>0' "$@"
	assert_output "$(clean)"
}

assert_refused() {
	printf '%b' "$1" >in.tsv
	run --separate-stderr tsv-where 'n>0' in.tsv
	assert_trouble "$2"
}

@test "a BOM, CRLF, blank rows and a missing last newline change nothing" {
	assert_reads_as_clean <(printf '\xef\xbb\xbf\r\n\t\r\nname\tn\r\na\t1\r\n\r\n\t\r\n  \nb\t2')
}

@test "empty columns at the end of every line are no columns" {
	assert_reads_as_clean <(printf 'name\tn\t\t\r\na\t1\t\t\r\n\t\t\t\r\nb\t2\t\t\r\n')
	assert_refused 'n\t\n1\t\n2\tstray\n' 'in.tsv:3: the row has 2 cells, but the header has 1'
	assert_refused 'n\n1\t\n' 'in.tsv:2: the row has 2 cells, but the header has 1'
}

@test "result rows whose status and message were parted get a warning" {
	run -0 --separate-stderr tsv-where 'n>0' <(table 'message|status|n' 'broke|fail|1')
	assert_stderr_has 'message does not follow status'
}

@test "columns are found in any letter case" {
	run -0 tsv-where 'pause_ms>1' <(table ' Pause_MS ' 2)
	assert_table Pause_MS 2
}

@test "zstd and gzip are read by content, also in several parts" {
	assert_reads_as_clean <(clean | head -n 2 | zstd; clean | tail -n 1 | zstd)
	assert_reads_as_clean <(clean | head -n 2 | gzip; clean | tail -n 1 | gzip)
}

@test "compressed input that is cut anywhere fails" {
	for packer in zstd gzip; do
		clean | $packer >whole
		for ((size = 4; size < $(stat -c %s whole); size += 3)); do
			run --separate-stderr tsv-where 'n>0' <(head -c $size whole)
			assert_trouble "bad $packer data"
		done
	done
}

@test "escapes are decoded for conditions and kept on output" {
	table 'a|b' 'x\ty\\z|\u0041 C:\dir' >in.tsv
	run -0 tsv-where $'a=x\ty\\z' 'b=\u0041 C:\dir' in.tsv
	assert_output "$(cat in.tsv)"
}

@test "in a table of one column, a blank line is an empty cell" {
	run -0 tsv-check 'n=' <(printf 'n\n\n')
	assert_cells status pass
}

@test "several files are matched by column name, and labels stay left of status" {
	table 'name|status|message|n' 'a|pass||1' >1.tsv
	table 'host|NAME|status|message|m|n' 'h|b|pass||3|2' | gzip >2.tsv.gz
	run -0 tsv-where 'n>0' 1.tsv 2.tsv.gz - < <(table 'n|name|status|message' '4|c|skip|why')
	assert_table 'name|host|status|message|n|m' 'a||pass||1|' 'b|h|pass||2|3' 'c||skip|why|4|'
}

@test "more files can be read than can be open at once" {
	for i in {1..100}; do table n "$i" >"$i.tsv"; done
	pipeline 'ulimit -n 32; tsv-top -n 1 n ./*.tsv'
	assert_table n 100
}

@test "a row longer than the read buffer is whole" {
	{ table 'n|text'; printf '1\t%0400000d\n2\tend\n' 7; } >in.tsv
	tsv-where 'n>0' <(cat in.tsv) | cmp - in.tsv
}

@test "a malformed table is refused with its line and cause" {
	assert_refused '' 'in.tsv: no header line'
	assert_refused 'n\tn\n' 'in.tsv:1: the column "n" is repeated'
	assert_refused 'n\tm\n1\t2\n3\n' 'in.tsv:3: the row has 1 cell, but the header has 2'
	assert_refused 'n\tm\n1\t2\nn\tm\n' 'in.tsv:3: the header is repeated'
	assert_refused 'x\ty\n' 'no column "n"; the columns are: x, y'
	assert_refused 'n\n1,5\n' '"1,5" is not a number (use a decimal point'
}

@test "another format is refused by name" {
	assert_refused 'name,n\na,1\n' 'convert it with csv-to-tsv'
	assert_refused 'name;n\na;1\n' 'convert it with csv-to-tsv'
	assert_refused '"name"\t"n"\n' 'quoted, as in CSV'
	assert_refused '\xff\xfen\0\n\0' 'the text is UTF-16'
	assert_refused 'n\r1\r2\r' 'lone CR'
	assert_refused 'Nettrace\024\0\0\0' 'read it with nettrace-to-tsv'
	assert_refused 'Results\nname\tn\n' 'if it is a title above the header'
	assert_refused 'Results\t\nname\tn\n' 'if it is a title above the header'
}

@test "a missing file and a folder are named" {
	run --separate-stderr tsv-where 'n>0' absent.tsv
	assert_trouble 'absent.tsv: No such file or directory'
	run --separate-stderr tsv-where 'n>0' .
	assert_trouble '.: cannot read: Is a directory'
}

@test "a failure line travels unchanged, after the rows before it" {
	table n 1 x >in.tsv
	pipeline "tsv-where 'n>0' in.tsv | tsv-where 'n>0' | tsv-where 'n>0'"
	assert_failure 2
	assert_table n 1 '\! tsv-where: in.tsv:3: n: "x" is not a number'
}

@test "a program that is killed says so to the next" {
	mkfifo in out
	tsv-where 'n>0' in >out 3>&- &
	exec 5<out 6>in
	table n 1 >&6
	# The rows arrive while the input is still open.
	read -r header <&5
	read -r row <&5
	kill -TERM $!
	assert_equal "$header $row $(cat <&5)" 'n 1 \! tsv-where: died of SIGTERM'
}

@test "an emitter that is told to stop still writes its report" {
	mkfifo in
	tsv-table in >report 3>&- &
	exec 6>in
	kill -TERM $!
	table n 1 >&6 || true
	wait $! || status=$?
	assert_equal "$status" 2
	assert grep -q 'error: .*stopped by SIGTERM' report
}

@test "a closed pipe ends a program quietly, even with SIGPIPE ignored" {
	pipeline "{ echo n; seq 1000000; } >in.tsv; trap '' PIPE; tsv-where 'n>0' in.tsv | head -n 1"
	assert_output n
	assert_equal "${stderr-unset}" ''
}
