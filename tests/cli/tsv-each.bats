# shellcheck disable=SC2016  # the scripts' variables are for tsv-each's sh
load ../helpers
load ../processes

jobs() {
	table 'name|status|message|wall_s|stdout' 'a|pass||1.5|hello' 'b|pass||2|world'
}

@test "tsv-each joins the labels, the script's columns and the numeric measures" {
	run -0 tsv-each 'printf "size\n${#stdout}\n"' < <(jobs)
	assert_table 'name|status|message|size|wall_s' 'a|pass||5|1.5' 'b|pass||5|2'
}

@test "tsv-each runs once for each file" {
	printf 'x\n' >'one file'
	printf 'x\ny\n' >$'tab\there'
	run -0 tsv-each 'echo lines; wc -l <"$file"' 'one file' $'tab\there'
	assert_table 'file|status|message|lines' 'one file|pass||1' 'tab\there|pass||2'
}

@test "tsv-each takes every column of a plain table as a label" {
	run -0 tsv-each 'echo twice; echo $((n * 2))' < <(table n 1 4)
	assert_table 'n|status|message|twice' '1|pass||2' '4|pass||8'
}

@test "tsv-each makes labels of the script's text, but not of numbers with one stray word" {
	table 'self|function' '1|main' 'n/a|read' '3|write' >out.tsv
	run -0 tsv-each 'cat out.tsv' < <(table name a)
	assert_line -n 0 "$(table 'name|function|status|message|self')"
}

@test "tsv-each writes the union of the headers" {
	run -0 tsv-each 'printf "both\t$name\n1\t2\n"' < <(table name a b)
	assert_table 'name|status|message|both|a|b' 'a|pass||1|2|' 'b|pass||1||2'
}

@test "tsv-each never runs a cell as script text" {
	cell='$(touch x); `touch x`; "'\''; touch x # *'
	run -0 tsv-each 'printf "copy\n%s\n" "$text"' < <(printf 'text\n%s\n' "$cell")
	assert_cells copy "$cell"
	[ ! -e x ]
}

@test "tsv-each sets only the lower-case columns that the script mentions" {
	run -0 env used=outer tsv-each 'echo seen; env | grep -c "=cell$"; : $used $PATH' \
		< <(table 'used|other|PATH' 'cell|cell|cell')
	assert_cells seen 1
}

@test "tsv-each gives an error row for a cell that cannot be a variable" {
	run -1 tsv-each 'printf "n\n${#text}\n"' < <(printf 'text\na\0b\n%0200000d\nok\n' 0) 
	assert_output --partial 'holds a NUL'
	assert_output --partial 'is above 128 KiB'
	assert_line "$(table 'ok|pass||2')"
}

@test "tsv-each passes on a row that did not pass, unrun and with its text" {
	run -1 tsv-each 'touch "$name"; printf "n\n1\n"' < <(table 'name|status|message|dump' \
		'a|pass||idle' 'b|timeout|too slow|at Main' 'c|skip|not here|')
	assert_table 'name|status|message|n|dump' 'a|pass||1|' 'b|timeout|too slow||at Main' \
		'c|skip|not here||'
	assert_equal "$(ls)" a
}

@test "tsv-each --all runs a bad row, which stays bad" {
	run -1 tsv-each --all 'printf "status\tmessage\tn\npass\tcut\t1\n"' \
		< <(table 'name|status|message' 'b|timeout|too slow')
	assert_table 'name|status|message|n' 'b|timeout|too slow; cut|1'
}

@test "tsv-each sees a failure in the middle of the script's pipeline" {
	table n 1 x >in.tsv
	run -1 --separate-stderr tsv-each 'tsv-where "n>0" "$file" | cat' in.tsv
	assert_cells 'file status' 'in.tsv|error'
	assert_output --partial 'tsv-where: in.tsv:3: n: "x"'
}

@test "tsv-each gives one error row for each way that a script can fail" {
	run -1 --separate-stderr tsv-each 'eval "$code"' < <(printf '%s\n' code 'true' 'echo n' \
		'echo n; echo 1; echo why >&2; exit 1' 'kill -KILL $$' 'echo n; printf "1\011x"')
	assert_cells status error error error error error
	assert_line -n 1 --partial 'the script gave no rows'
	assert_line -n 2 --partial 'the script gave no rows'
	assert_line -n 3 --partial 'the script exited with status 1: why'
	assert_line -n 4 --partial 'the script died of SIGKILL'
	assert_line -n 5 --partial 'the row has 2 cells'
	assert_stderr_has why
}

@test "tsv-each keeps the rows of a script that exits 1 because one is bad" {
	table n 1 9 >in.tsv
	run -1 tsv-each 'tsv-check "n<5" "$file"' in.tsv
	assert_cells 'file row status n' 'in.tsv|1|pass|1' 'in.tsv|2|fail|9'
	run -0 tsv-each --no-fail 'tsv-check "n<5" "$file"' in.tsv
}

@test "tsv-each renames columns that clash" {
	table 'name|status|message|wall_s|input_wall_s' 'inner|pass||7|8' >out.tsv
	run -0 tsv-each 'cat out.tsv' < <(jobs | head -n 2)
	assert_table 'name|script_name|status|message|wall_s|input_wall_s|input2_wall_s' \
		'a|inner|pass||7|8|1.5'
	run -0 tsv-each 'printf "message\nhi\n"' < <(table status ready)
	assert_table 'input_status|script_message|status|message' 'ready|hi|pass|'
}

@test "tsv-each drops a column that only repeats a label" {
	run -0 tsv-each 'printf "name\tn\n$name\t1\n"' < <(table name a b)
	assert_table 'name|status|message|n' 'a|pass||1' 'b|pass||1'
}

@test "tsv-each -j runs scripts together and keeps the input's order" {
	mkfifo gate
	run -0 timeout 20 tsv-each -j 2 \
		'if [ $n = 1 ]; then cat gate; else echo >gate; fi >&2; printf "m\n$n\n"' < <(table n 1 2)
	assert_line -n -1 "$(table '2|pass||2')"
	run -0 tsv-each -j 8 'printf "m\n$n\n"' < <(echo n && seq 600)
	assert_equal "$(cells m)" "$(seq 600)"
}

@test "tsv-each does not hang on a script that reads stdin or floods both outputs" {
	timeout 60 tsv-each -j 2 'cat; seq 100000 >&2; echo n; seq 100000' < <(table name a b c) \
		>out.tsv 2>/dev/null
	assert_equal "$(wc -l <out.tsv)" 300001
}

@test "tsv-each does not wait for a background process that holds its pipes" {
	run -0 timeout 20 tsv-each 'sleep 60 3>&- & echo pid; echo $!' < <(table name a)
	kill "$(cells pid)"
}

@test "tsv-each writes the finished rows before a failure in its input" {
	table name a b >in.tsv
	echo '\! launcher: interrupted' >>in.tsv
	run --separate-stderr tsv-each -j 3 'printf "n\n1\n"; [ $name = a ] || tsv-where -x' <in.tsv
	assert_trouble 'launcher: interrupted'
	assert_line -n 1 "$(table 'a|pass||1')"
	assert_line -n 2 --partial "$(table 'b|error')"
	assert_line -n 3 '\! launcher: interrupted'
}

@test "tsv-each fails when there are no rows, and still writes the header" {
	run -1 --separate-stderr tsv-each true < <(jobs | head -n 1)
	assert_table 'name|status|message|wall_s'
}

@test "tsv-each does not pass a script's failure that lacks a message column" {
	run -1 tsv-each 'printf "status\tn\n$word\t1\n"' < <(table word 200 fail)
	assert_cells status pass error
	assert_output --partial 'message must follow status'
}

@test "tsv-each serves a running script while it waits for the next row" {
	mkfifo finished
	run -0 timeout 20 tsv-each -j 2 'echo n; seq 100000; echo >finished' \
		< <(table name a && timeout 20 cat finished >/dev/null)
	assert_equal "${#lines[@]}" 100001
}

# stopped_by SIGNAL SCRIPT signals only tsv-each, once SCRIPT has named two processes in `started`.
stopped_by() {
	local first second
	rm -f started && mkfifo started
	env --default-signal tsv-each "$2" file >out.tsv 2>/dev/null 3>&- &
	read -r first second <started
	kill "-$1" $!
	status=0
	wait $! || status=$?
	assert_equal "$(kill -l "$status")" "$1"
	assert_equal "$(<out.tsv)" "\\! tsv-each: died of SIG$1"
	[[ ! -e /proc/$first && ! -e /proc/$second ]]
}

@test "tsv-each stops its scripts and their descendants when it is signalled" {
	for signal in TERM HUP; do
		stopped_by "$signal" 'sleep 60 | setsid sleep 60 & echo $$ $! >started; wait'
	done
}

@test "tsv-each kills a script's process that ignores the signal" {
	stopped_by INT 'trap "" INT; sleep 60 & echo $$ $! >started; wait'
}

@test "tsv-each works with its standard error closed" {
	run -0 sh -c 'tsv-each "echo noise >&2; echo n; echo 1" name 2>&-'
	assert_table 'file|status|message|n' 'name|pass||1'
}

@test "tsv-each keeps its finished rows when it is signalled, also those behind a running one" {
	: >pids
	tsv-each -j 2 'case $n in 2 | 4) echo $$ >>pids; echo m; echo 0; exec sleep 60 ;; esac; echo m; echo $n' \
		< <(table n 1 2 3 4 5) >out.tsv 2>/dev/null 3>&- &
	await has_lines 2 pids
	kill -TERM $!
	assert_ends_with 143
	assert_all_gone
	run -0 cat out.tsv
	assert_table 'n|status|message|m' '1|pass||1' '3|pass||3' '\! tsv-each: died of SIGTERM'
}

@test "tsv-each's scripts end when it gets KILL" {
	: >pids
	tsv-each 'setsid sleep 60 & printf "%s\n" $$ $! >>pids; wait' file >out.tsv 3>&- &
	await has_lines 2 pids
	kill -KILL $!
	await all_gone
}

@test "tsv-each does not pass rows whose writer was killed, whatever the script's status" {
	mkfifo feed
	run -1 --separate-stderr tsv-each 'tsv-cat feed & exec 4>feed; printf "n\n1\n"; kill -KILL $!; wait' file
	assert_cells 'status message' 'error|the script left its rows unfinished'
}

@test "tsv-each --stream writes a row while its input is still open" {
	mkfifo feed
	tsv-each --stream 'printf "n\n1\n"' <feed >out.tsv 3>&- &
	exec {feed}>feed
	table 'name|status|message|dump' 'a|skip|no|' 'b|pass||idle' >&"$feed"
	await has_lines 3 out.tsv
	table 'c|timeout|slow|at Main' >&"$feed"
	await has_lines 4 out.tsv
	exec {feed}>&-
	assert_ends_with 1
	run -0 cat out.tsv
	assert_table 'name|status|message|n|dump' 'a|skip|no||' 'b|pass||1|' 'c|timeout|slow||at Main'
}

@test "tsv-each --stream does not lose a late column without an error" {
	run -1 tsv-each --stream 'printf "name\t$column\n$echo\t1\n"' \
		< <(table 'name|column|echo' 'a|x|a' 'b|y|b' 'c|x|other' 'd|x|d')
	assert_cells 'name status x' 'a|pass|1' 'b|error|' 'c|error|1' 'd|pass|1'
	assert_line -n 2 --partial '"y" is lost'
}

@test "tsv-each carries the traits of both sides, under the new names" {
	table 'name|status|message|flops|score|traits' 'a|pass||5|6|flops=higher score=higher' >in.tsv
	table 'score|weight|traits' '1|2|weight=ns' '3|4|' >out.tsv
	run -0 tsv-each 'cat out.tsv' <in.tsv
	assert_table 'name|status|message|score|weight|traits|flops|input_score' \
		'a|pass||1|2|weight=ns flops=higher input_score=higher|5|6' \
		'a|pass||3|4|flops=higher input_score=higher|5|6'
	run -0 tsv-each 'printf "n\n1\n"' <in.tsv
	assert_cells traits 'flops=higher score=higher'
	run -0 tsv-each 'cat out.tsv' < <(table traits mine)
	assert_cells 'input_traits traits' 'mine|weight=ns' 'mine|'
}

@test "tsv-each heeds a status without a message, on either side" {
	run -1 tsv-each 'printf "n\n1\n"' < <(table 'name|status' 'a|pass' 'b|timeout' 'c|skip' 'd|404')
	assert_cells 'name status n' 'a|pass|1' 'b|timeout|' 'c|skip|' 'd|pass|1'
	run -0 tsv-each 'printf "status\tn\n$word\t1\n"' < <(table word pass skip)
	assert_cells status pass skip
}
