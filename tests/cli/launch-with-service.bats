# shellcheck disable=SC2016,SC2154  # the scripts expand their own variables; bats sets stderr
load ../helpers
load ../processes

STAY='echo $$ >>pids; exec sleep 60'

# serve STATUS RE SERVICE LOAD
serve() {
	run "-$1" --separate-stderr launch-with-service --ready "${@:2}"
}

@test "launch-with-service gives the load its streams, the groups and the pid, and then stops the service" {
	serve 0 'on (?<host>\w+):(?<port>\d+)(?<path>/.*)?$' \
		'echo $$ >pids; cat; echo starting; printf "on \033[1mlocal:80\033[0m\r\n" >&2; exec sleep 60' \
		'echo "$host $port ${path-unset}|$(cat) $service_pid"' <<<input
	assert_output "local 80 |input $(<pids)"
	assert_stderr_has starting
	assert_all_gone
}

@test "launch-with-service names the service's process, not the shell that waits for it" {
	printf '#!/bin/sh\necho $$ >pids; echo up; exec sleep 60\n' >server && chmod +x server
	for service in ./server 'cd . && ./server; true' 'sleep 60 & echo $$ >pids; echo up; wait'; do
		serve 0 up "$service" 'echo $service_pid'
		assert_output "$(<pids)"
	done
}

@test "launch-with-service takes a line without an end, but never half a number" {
	serve 0 'ready>' "printf 'caf\\351 ready>'; $STAY" true
	serve 0 'port (?<port>\d+)' "printf 'port 12'; sleep 0.2; echo 34; $STAY" 'echo $port'
	assert_output 1234
}

@test "launch-with-service keeps reading a service that prints much" {
	mkfifo printed
	launch-with-service --ready '^up$' "seq 300000; echo up; seq 300000; echo >printed; $STAY" \
		'cat printed' 2>log
	assert_equal "$(wc -l <log)" 600001
}

@test "launch-with-service fails, and runs no load, if the service never gets ready" {
	serve 2 up 'echo no such port >&2; exit 3' 'touch ran'
	assert_trouble 'the service exited with status 3 before it was ready'
	assert_stderr_has 'no such port'
	serve 2 up --ready-timeout 0.2 "exec >&- 2>&-; $STAY" 'touch ran'
	assert_trouble 'not ready after 0.2 s: no line of its output matched /up/'
	[[ ! -e ran ]]
}

@test "launch-with-service fails, and stops the load, if the service ends under it" {
	: >pids
	serve 2 up 'echo up; until [ -s pids ]; do sleep 0.01; done' "$STAY"
	assert_trouble 'the service exited with status 0 under the load'
	assert_all_gone
	serve 2 up 'echo up; exec sleep 60' 'kill -KILL $service_pid'
	assert_trouble 'the service died of SIGKILL under the load'
}

@test "launch-with-service fails as its load does, also for the next program" {
	serve 7 up "echo up; $STAY" 'echo partial; exit 7'
	assert_output $'partial\n\\! launch-with-service: the load exited with status 7'
	serve 130 up "echo up; $STAY" 'kill -INT $$'
}

@test "launch-with-service lets the service shut down, and kills what will not" {
	serve 0 up 'trap "echo goodbye; exit" TERM; (trap "" TERM; exec setsid sh -c "echo \$\$ >pids; echo up; exec sleep 60") & wait' \
		'sleep 60 & echo $! >>pids'
	assert_stderr_has goodbye
	assert_all_gone
}

@test "nothing outlives launch-with-service, and its output does not pass for whole" {
	for signal in TERM KILL; do
		: >pids
		sh -c 'launch-with-service --ready up "$0" "$1" & echo $! >launcher' \
			"setsid sleep 60 & echo \$! >>pids; echo up; $STAY" "echo n; echo 1; $STAY" 2>/dev/null 3>&- |
			tsv-where --columns n >out.tsv 2>&1 3>&- &
		await has_lines 3 pids
		await test -s launcher
		kill "-$signal" "$(<launcher)"
		assert_ends_with 2
		await all_gone
		rm launcher
	done
}

@test "a service that crashes as it is stopped is a failure, also behind a shell" {
	printf '#!/bin/sh\nulimit -c 0; trap "kill -SEGV \\$\\$" TERM; echo up; while :; do sleep 60 & wait; done\n' >server
	chmod +x server
	for service in 'cd . && ./server' './server; exit' './server | cat'; do
		serve 2 up "$service" true
		assert_trouble 'the service died of SIGSEGV'
	done
}

@test "a killed supervisor leaves no service behind" {
	serve 2 up "setsid sleep 60 & echo \$! >>pids; echo \$\$ >>pids; echo up; wait" 'kill -KILL $PPID'
	assert_trouble 'supervisor has gone'
	assert_all_gone
}

@test "a job's command is the load on its service, whose start is not measured" {
	local work="awk 'BEGIN { for (i = 0; i < 6e6; i++); }'"
	mkfifo asked answered
	table 'command|launch.service|launch.ready|env.A' \
		"echo \$port; kill -0 \$service_pid|$work; date +%s.%N >ready; echo on \$A; $STAY|on (?<port>.+)|80" \
		"echo >asked; cat answered|echo up; cat asked; $work; : >answered; $STAY|up|" >jobs.tsv
	run -0 launch-with-timeout -q --count cpu 60 <jobs.tsv
	assert_cells 'message stdout' '|80\n' '|'
	assert_all_gone
	cells 'started cpu_s' | awk -F '|' -v ready="$(<ready)" '
		NR == 1 { ok = $1 > ready - 0.02; idle = $2 }
		END { exit !(ok && $2 > 2 * idle) }'
}

@test "a job fails with its service" {
	table 'command|launch.service|launch.ready|timeout' 'touch ran|exit 0|up|' 'touch ran|sleep 60|up|0.1' \
		"kill -SEGV \$service_pid; sleep 60|ulimit -c 0; echo up; $STAY|up|" "exit 3|echo up; $STAY|up|" \
		'touch ran|sleep 60||' >jobs.tsv
	run -1 launch-with-timeout -q 60 <jobs.tsv
	assert_equal "$(cells 'status message' | cut -d : -f 1)" "$(printf '%s\n' \
		'fail|the service exited with status 0 before it was ready' 'timeout|the service was not ready after 0.1 s' \
		'fail|the service died of SIGSEGV under the load' 'fail|exited with status 3' 'error|stdin')"
	[[ ! -e ran ]]
}

@test "launch-with-service needs --ready and two scripts" {
	run --separate-stderr launch-with-service a b
	assert_trouble '--ready is required'
	serve 2 up 'touch ran'
	[[ ! -e ran ]]
}
