# shellcheck disable=SC2016,SC2154,SC2317  # the commands are for the jobs' shells; bats sets stderr
load ../helpers
load ../processes

# launch STATUS ARG... runs the launcher without progress.
launch() {
	run "-$1" --separate-stderr launch-with-timeout -q "${@:2}"
}

@test "launch-with-timeout writes a result row for a lone command" {
	launch 0 10 sh -c 'echo out; echo err >&2'
	assert_equal "$(tr '\t' ' ' <<<"${lines[0]}")" "name status message exit_code signal wall_s \
user_s sys_s max_rss_bytes command dir trace_file stdout stderr dump started traits"
	assert_cells 'name status message exit_code signal stdout stderr dump' \
		"sh -c 'echo out; echo err >&2'|pass||0||out\\n|err\\n|"
	launch 0 --name mine 10 -- echo --size=5 'a b'
	assert_cells 'name command' "mine|echo --size=5 'a b'"
}

@test "launch-with-timeout exits as timeout(1) does" {
	touch plain
	for case in '3:10 sh -c "exit 3"' '139:10 sh -c "kill -SEGV \$\$"' '124:0.05 sleep 9' \
		'137:-s KILL 0.05 sleep 9' '124:-s sigint 0.05 sleep 9' '124:-s 1 0.05 sleep 9' \
		'137:-s CONT -k 0.05 0.05 sleep 9' '126:10 ./plain' '127:10 no-such-program' \
		'125:soon true' '125:-s NOPE 1 true' '125:-k soon 1 true' '0:0 sleep 0.05'; do
		run "-${case%%:*}" sh -c "exec launch-with-timeout ${case#*:}"
	done
}

@test "launch-with-timeout sends the signal of -s" {
	launch 124 -s USR1 0.05 sleep 9
	assert_cells 'status message signal' 'timeout|timed out after 0.05 s|10'
}

@test "launch-with-timeout passes on what job-figures needs, and declares its columns" {
	launch 0 --expect hi 10 < <(table 'file|command|cwd|gate.figures' 'a|touch made; echo hi|.|cat made')
	assert_cells 'cwd expect gate.figures traits' '.|hi|cat made|exit_code,signal,started=id '\
'command,dir,trace_file,stdout,stderr,dump,cwd,expect,gate.figures=text file=key'
	assert_equal "$(find made -newermt "@$(($(cells started | cut -d . -f 1) - 1))")" made
}

@test "launch-with-timeout discards output on request, unless a pattern needs it" {
	launch 1 --discard 10 < <(table 'command|forbid|launch.discard' 'test -c /dev/stdout; echo a||' 'echo b|b|' \
		'echo c||false')
	assert_cells 'status stdout' 'pass|' 'fail|b\n' 'pass|c\n'
}

@test "launch-with-timeout keeps labels, and rows in input order" {
	table 'case|n|command' 'a\tb|1|until [ -e last ]; do sleep 0.01; done' 'c||true' 'd|3|touch last' >jobs.tsv
	launch 0 -j 2 10 <jobs.tsv
	assert_cells 'case n status' 'a\tb|1|pass' 'c||pass' 'd|3|pass'
}

@test "launch-with-timeout runs one job at a time by default" {
	launch 0 10 < <(table command 'mkdir lock; sleep 0.05; rmdir lock' 'mkdir lock && rmdir lock')
	assert_cells status pass pass
}

@test "launch-with-timeout loses no row of a stream that is longer than its queue" {
	awk 'BEGIN { print "n\tcommand\tskip"; for (i = 1; i <= 12000; i++) print i "\ttrue\t" (i % 500 > 0) }' >jobs.tsv
	launch-with-timeout -q -j 3 10 <jobs.tsv >rows.tsv
	cmp <(cut -f 1 jobs.tsv) <(cut -f 1 rows.tsv)
	assert_equal "$(cut -f 2 rows.tsv | grep -c pass)" 24
}

@test "launch-with-timeout lets a job's columns beat the options" {
	mkdir here there
	launch 1 --cwd here --env A=option --expect . 10 < <(table 'command|cwd|env.A|timeout|expect' \
		'echo $A ${PWD##*/}||||' 'echo $A ${PWD##*/}|there|column||' 'sleep 9|||50ms|' 'echo a||||b')
	assert_cells 'status stdout' 'pass|option here\n' 'pass|column there\n' 'timeout|' 'fail|a\n'
}

@test "launch-with-timeout finds a program on the job's own PATH" {
	mkdir bin && printf '#!/bin/sh\necho mine\n' >bin/date && chmod +x bin/date
	launch 0 10 < <(table 'command|env.PATH' "date|$PWD/bin")
	assert_cells stdout 'mine\n'
}

@test "launch-with-timeout clears the environment but for PATH and the job's variables" {
	SECRET=x launch 0 10 < <(table 'command|clean_env|env.A' 'env >e; sort e|yes|1' 'printenv SECRET|no|')
	assert_cells stdout "A=1\\nPATH=$PATH\\n" 'x\n'
}

@test "launch-with-timeout starts jobs with /dev/null, and with no signal ignored or blocked" {
	pipeline "trap '' INT QUIT PIPE CHLD; echo text |
		launch-with-timeout -q 10 grep -hE '^(Sig(Ign|Blk)|text)' - /proc/self/status"
	assert_regex "$(cells stdout)" '^SigBlk:\\t0+\\nSigIgn:\\t.{8}[08]0{7}\\n$'
}

@test "launch-with-timeout skips a job with its reason" {
	launch 0 10 < <(table 'command|skip' 'touch ran|not on ARM' 'touch ran|TRUE' 'true|false')
	assert_cells 'status message exit_code' 'skip|not on ARM|' 'skip|skipped|' 'pass||0'
	[[ ! -e ran ]]
}

@test "launch-with-timeout exits 1 when a row is bad or nothing ran, unless --no-fail" {
	for jobs in 'command|skip,false|' 'command|skip,true|yes' 'command|skip'; do
		tr ',|' '\n\t' <<<"$jobs" >jobs.tsv
		launch 1 10 <jobs.tsv
		launch 0 --no-fail 10 <jobs.tsv
	done
	launch 0 --no-fail 10 false
}

@test "launch-with-timeout fails a job that exits 0 without doing its work" {
	launch 1 --expect '^done$' 10 echo 'not done'
	assert_cells 'status message exit_code' 'fail|expected output /^done$/ is missing|0'
	launch 1 --forbid 'Exception' 10 sh -c 'printf "a\nAn Exception here\nb\n" >&2'
	assert_cells message 'forbidden output /Exception/: An Exception here'
	launch 1 --min-time 1m 10 true
	assert_regex "$(cells message)" '^ended after .* before the minimum time of 60 s$'
	launch 0 --expect '^done$' --forbid Exception --min-time 10ms 10 sh -c 'sleep 0.02; echo done >&2'
}

@test "launch-with-timeout tolerates a known failure, but no other and never a timeout" {
	launch 1 --tolerate OutOfMemory 10 < <(table 'command|timeout' 'echo OutOfMemory; exit 1|' \
		'echo other; exit 1|' 'echo OutOfMemory|' 'echo OutOfMemory; sleep 9|0.3')
	assert_cells status skip fail pass timeout
	launch 0 --tolerate OutOfMemory 10 sh -c 'echo OutOfMemory; exit 7'
	assert_cells 'message exit_code' 'exited with status 7; tolerated: OutOfMemory|7'
}

@test "launch-with-timeout keeps a head and a tail, but searches and logs all the output" {
	launch 1 --dir out --forbid '^500000$' 60 seq 1000000
	assert_cells message 'forbidden output /^500000$/: 500000'
	assert_regex "$(cells stdout)" '^1\\n2\\n.*\[\.\.\. [0-9]+ bytes left out \.\.\.\].*\\n1000000\\n$'
	((${#output} < 50000))
	cmp <(seq 1000000) "$(cells dir)/stdout.log"
}

@test "launch-with-timeout keeps the same ends, and counts the same bytes, when nothing needs the middle" {
	launch 0 --dir out 60 sh -c 'seq 2000000; seq 1500000 >&2'
	local logged
	logged=$(cells 'stdout stderr')
	launch 0 60 sh -c 'seq 2000000; seq 1500000 >&2'
	assert_cells 'stdout stderr' "$logged"
}

@test "launch-with-timeout's patterns match across a byte that is not UTF-8" {
	launch 1 --forbid 'error.*failed' 10 printf 'error: caf\351.txt failed\n'
	assert_regex "$(cells message)" '^forbidden output.*caf.*txt failed$'
}

@test "launch-with-timeout says why a single-file .NET app has no stacks" {
	check() {
		launch 124 "$limit" sh -c 'printf ".NET Finalizer" >/proc/self/comm; sleep 60; true'
		assert_regex "$(cells dump)" 'no managed stacks: .* single-file'
	}
	patiently check
}

@test "launch-with-timeout reads a crash report, in which createdump escapes nothing" {
	cp /bin/sh libcoreclr.so
	cat >createdump <<-'END'
		#!/bin/sh
		cat >"$3.crashreport.json" <<'REPORT'
		{ "payload": { "threads": [ { "stack_frames": [ {
		"method_name": "A<B\,C>.say "hi"(\n)",
		"filename": "a\pp.dll"
		} ] } ] } }
		REPORT
	END
	chmod +x createdump
	check() {
		rm -rf out
		launch 124 --dir out --name app "$limit" ./libcoreclr.so -c 'sleep 60; true'
		grep -Fx '    at A<B\,C>.say "hi"(\n) in a\pp.dll' out/1-app/dump.txt
	}
	patiently check
}

@test "launch-with-timeout makes a pattern that backtracks too much an error" {
	launch 125 --forbid '^(a+)+$' 10 echo aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab
	assert_regex "$(cells 'status message')" '^error\|.*backtracks too much'
}

@test "launch-with-timeout counts the time and memory of orphans, for each job alone" {
	cat >orphan <<-'END'
		(awk 'BEGIN { s = "x"; while (length(s) < 6e7) s = s s; for (i = 0; i < 5e6; i++); }
			BEGIN { printf "" >"over" }' &)
		until [ -e over ]; do sleep 0.05; done
	END
	launch 0 60 < <(table command 'sh orphan' true)
	cells 'user_s sys_s max_rss_bytes' | awk -F '|' '
		NR == 1 { time = $1 + $2; ok = time > 0.05 && $3 > 6e7 }
		NR == 2 { ok = ok && $1 + $2 < time / 2 && $3 < 6e7 }
		END { exit !ok }'
}

@test "launch-with-timeout dumps the state of each thread of any program" {
	check() {
		launch 124 --dir out "$limit" sh -c 'sleep 9; true'
		assert_regex "$(cells dump)" 'process [0-9]+: sleep 9\\n  thread [0-9]+ "sleep": sleeping'
		grep -q '"sleep": sleeping' "$(cells dir)/dump.txt"
		launch 124 --dump-timeout 0 0.05 sleep 9
		assert_cells dump ''
	}
	patiently check
}

@test "launch-with-timeout sends QUIT to a runtime under a wrapper, and not to the wrapper" {
	printf '#!/bin/sh\ntrap "echo stacks" QUIT\necho started\nwhile :; do sleep 9 & wait; done\n' >mono
	chmod +x mono
	check() {
		launch 124 "$limit" sh -c './mono; true'
		assert_cells 'signal stdout' '15|started\n'
		assert_regex "$(cells dump)" 'mono\\nstacks\\n'
	}
	patiently check
}

@test "launch-with-timeout gives up on a runtime that does not answer" {
	printf '#!/bin/sh\ntrap : QUIT\nwhile :; do sleep 9 & wait; done\n' >java && chmod +x java
	check() {
		launch 124 --dump-timeout 0.1 "$limit" ./java
		assert_regex "$(cells dump)" 'no stacks came.*"java": sleeping'
	}
	patiently check
}

@test "launch-with-timeout gives each job a new folder, inside --dir whatever its labels" {
	table 'name|command' '../../up|echo a' '../../up|echo b' >jobs.tsv
	launch 0 --dir out/new 10 <jobs.tsv
	assert_cells dir out/new/1-.._.._up out/new/2-.._.._up
	launch 0 --dir out/new/ 10 <jobs.tsv
	assert_cells dir out/new/1-.._.._up.2 out/new/2-.._.._up.2
	assert_equal "$(cat out/new/*/stdout.log | xargs)" 'a a b b'
}

@test "launch-with-timeout --results leaves stdin, stdout and stderr to the command" {
	pipeline 'echo text | launch-with-timeout --results row.tsv --expect text 10 sh -c "cat; echo err >&2"'
	assert_success
	assert_equal "$output|$stderr" 'text|err'
	run -0 cat row.tsv
	assert_cells 'status stdout' 'pass|text\n'
	cmp <(seq 300000) <(launch-with-timeout --results row.tsv 60 seq 300000)
}

@test "launch-with-timeout --results passes on a closed pipe, and reports a full disk" {
	pipeline 'launch-with-timeout -q --results row.tsv 60 yes | head -n 1; cat row.tsv >&2'
	assert_stderr_has 'died of SIGPIPE'
	pipeline 'launch-with-timeout --results row.tsv 60 yes >/dev/full'
	assert_failure 125
	assert_stderr_has 'No space left on device'
}

@test "launch-with-timeout fails when its rows cannot be written" {
	table command true >jobs.tsv
	pipeline 'launch-with-timeout 10 <jobs.tsv >/dev/full'
	assert_failure 2
	assert_stderr_has 'No space left on device'
	pipeline 'launch-with-timeout 10 <jobs.tsv >&-'
	assert_failure 2
	pipeline '{ echo command; echo seq 9999; until [ -s rows ] && grep -q 1000 rows; do sleep 0.02; done; } |
		(ulimit -f 16; trap "" XFSZ; launch-with-timeout 10 >rows)'
	assert_failure 2
	assert_stderr_has 'File too large'
}

@test "launch-with-timeout merges trace presets and providers" {
	launch 1 --dir out 10 < <(table 'command|trace' \
		'printenv DOTNET_EventPipeConfig|gc, Exceptions,My-Source' \
		'printenv DOTNET_EventPipeConfig|cpu,Microsoft-Windows-DotNETRuntime:0x1:4,A:1:2:k=v')
	assert_cells stdout \
		'Microsoft-Windows-DotNETRuntime:0x8001:4,My-Source:0xffffffffffffffff:5\n' \
		'Microsoft-Windows-DotNETRuntime:0x19:5,Microsoft-DotNETCore-SampleProfiler:0x0:5,A:0x1:2:k=v\n'
}

@test "launch-with-timeout names a job's one trace, and says when there is none or several" {
	echo 'cd /; for pid; do echo x >"${DOTNET_EventPipeOutputPath%%\{*}$pid.nettrace"; done' >runtime
	launch 1 --trace gc --dir out 10 < <(table 'command|trace' 'sh runtime 7|' 'sh runtime|' \
		'sh runtime 7 8|' 'true|none')
	assert_cells 'status trace_file' 'pass|out/1/trace.7.nettrace' 'error|' 'pass|' 'pass|'
	assert_line --index 2 --partial 'no trace was written'
	assert_line --index 3 --partial '2 traces were written'
	TMPDIR=$PWD launch 0 --trace gc 10 sh runtime 7
	[[ $(cells trace_file) == "$PWD"/perfpipe-*/trace.7.nettrace ]]
}

@test "launch-with-timeout also asks for a trace in the way of .NET Core 3.1" {
	launch 0 --trace gc --name old --dir out 10 sh -c \
		'[ "$COMPlus_EnableEventPipe" = 1 ] &&
			echo "$COMPlus_EventPipeConfig" >"$COMPlus_EventPipeOutputPath/app.7.nettrace"'
	assert_cells trace_file out/1-old/app.7.nettrace
	assert_equal "$(<out/1-old/app.7.nettrace)" Microsoft-Windows-DotNETRuntime:0x1:4
}

@test "launch-with-timeout's patterns end a line at CRLF" {
	launch 0 --expect '^done$' 10 printf 'done\r\n'
	launch 1 --forbid '^FAILED$' 10 printf 'FAILED\r\n'
	assert_output --partial 'forbidden output'
}

@test "launch-with-timeout takes --results - for standard output" {
	launch 0 --results - 10 true
	assert_cells status pass
}

@test "launch-with-timeout says what to do when perf is missing or may not record" {
	mkdir bin
	run -125 env PATH="$PWD/bin" "$BUILD/bin/launch-with-timeout" --trace perf --dir out 10 /bin/touch ran
	assert_output --partial 'cannot run perf: No such file or directory; install it'
	printf '#!/bin/sh\necho "perf_event_paranoid setting is 4" >&2\nexit 255\n' >bin/perf
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH launch 125 --trace perf --dir out 10 touch ran
	assert_output --partial 'sysctl kernel.perf_event_paranoid=1'
	assert_cells 'status signal wall_s' 'error||'
	[[ ! -e ran ]]
}

@test "launch-with-timeout shows progress, with a bad job's output and a command that replays it" {
	mkdir 'a b'
	table 'name|command|cwd|env.A|forbid' 'good|true|||' "bad|echo \"it's \$A\" >>../log; echo oops|a b|1 2|oops" >jobs.tsv
	pipeline 'launch-with-timeout 10 <jobs.tsv'
	assert_regex "$stderr" '\(1/2\) pass .*s  good.\(2/2\) fail .*s  bad: forbidden.*\| oops.*1 pass, 1 fail in'
	run -1 sh -c "$(sed -n 's/^ *replay: //p' <<<"$stderr")"
	assert_equal "$(paste -sd , log)" "it's 1 2,it's 1 2"
}

@test "launch-with-timeout colours its progress only on a terminal" {
	table command true >jobs.tsv
	NO_COLOR='' TERM=xterm run -0 script -qec 'launch-with-timeout 10 <jobs.tsv >rows.tsv' /dev/null
	assert_output --partial $'\e[32mpass'
	run -0 launch-with-timeout 10 <jobs.tsv
	refute_output --partial $'\e'
}

@test "launch-with-timeout refuses a mistyped or misplaced column before it runs anything" {
	for case in 'command|timout:unknown job column "timout"' 'command|env_A:unknown job column' \
		'timeout|command:move it after command' 'env.A|command:move it after command' \
		'wall_s|command:also a column of the results' 'name|cmd:command'; do
		table "${case%%:*}" 'touch ran|touch ran' >jobs.tsv
		pipeline 'launch-with-timeout 10 <jobs.tsv'
		assert_trouble "${case#*:}"
	done
	[[ ! -e ran ]]
}

@test "launch-with-timeout makes a bad cell an error row, and goes on" {
	launch 1 10 < <(table 'n|command|timeout|expect|trace|clean_env|cwd' '1|true|soon||||' \
		'2|true||(|||' '3|true|||gcc||' '4|true||||maybe|' '5|true|||||nowhere' '6||||||' '7|true|||||')
	assert_cells status error error error error error error pass
	for text in 'stdin:2: timeout: "soon" is not' 'stdin:3: bad pattern "("' 'stdin:4: trace: "gcc" is not' \
		'stdin:5: clean_env: "maybe"' 'cwd: nowhere: No such file' 'stdin:7: the command is empty'; do
		assert_output --partial "$text"
	done
}

@test "launch-with-timeout refuses bad options before it runs anything" {
	table command 'touch ran' >jobs.tsv
	touch file
	for case in 'soon:not a duration' '--expect \( 1:bad pattern' '--trace gc,perf 1:cannot be combined' \
		'--env A 1:not NAME=VALUE' '--name x 1:for a lone COMMAND' '--dir file 1:Not a directory'; do
		pipeline "launch-with-timeout ${case%%:*} <jobs.tsv"
		assert_trouble "${case#*:}"
	done
	run -125 launch-with-timeout 10 -j 2 <jobs.tsv
	assert_output --partial 'go before DURATION'
	[[ ! -e ran ]]
}

@test "launch-with-timeout reads jobs as a spreadsheet saves them" {
	printf '\xef\xbb\xbfName\tCommand\tTimeout\tEnv.Aa\r\n\r\nx\tprintenv Aa\t 5 \t1\r\n' >jobs.tsv
	launch 0 10 <jobs.tsv
	assert_cells 'Name status stdout' 'x|pass|1\n'
}
