load ../helpers

# Stand-ins: perf may not record, "python3" is a shell, and both wrappers only run their command.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir bin
	ln -s "$(command -v cat)" "$(command -v rm)" /bin/sh bin
	cp /bin/bash bin/python3
	stand_in perf 'echo perf_event_paranoid >&2; exit 255'
	BUSY='i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done'
}

stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
}

launch() {
	run "-$1" --separate-stderr env PATH="$PWD/bin" "$BUILD/bin/launch-with-timeout" --name a --dir out "${@:2}"
}

@test "--trace auto names what to install" {
	launch 1 --trace auto 10 python3 -c "$BUSY"
	assert_cells 'status message' 'error|to profile Python, install py-spy, or perf and Python 3.12 or later'
	launch 1 --trace auto 10 sh -c "$BUSY"
	assert_regex "$(cells message)" '^to profile native code, install perf or valgrind \(perf may not record here'
}

@test "--trace auto runs native code again under callgrind if perf may not record, and says so" {
	stand_in valgrind 'echo x >"$PERFPIPE_TRACES/${6##*/}"; shift 6; exec "$@"'
	launch 0 --trace auto --setup 'echo setup >>runs' 10 sh -c 'echo run >>runs'
	assert_regex "$(cells message trace_file)" '^profiled by callgrind \(perf may not .*\|out/1-a/callgrind.out'
	assert_equal "$(xargs <runs)" 'setup run setup run'
}

@test "under py-spy a job keeps its own output and status" {
	stand_in py-spy 'echo spying; until [ "$1" = -- ]; do last=$1; shift; done; shift; echo x >"$last"; "$@"; exit 0'
	launch 0 --trace auto 10 python3 -c "$BUSY; echo done"
	assert_cells 'message stdout' 'profiled by py-spy|done\n'
	launch 3 --trace py-spy 10 sh -c 'exit 3'
}

@test "--trace auto keeps the user's options, and only the profile of the busiest runtime" {
	launch 0 --trace auto --env NODE_OPTIONS=--own 10 python3 -c "
		echo \${NODE_OPTIONS%% *}; cd out/1-a; echo x >trace.\$\$.nettrace
		python3 -c 'echo x >trace.\$\$.0.cpuprofile; $BUSY; $BUSY; $BUSY; $BUSY; $BUSY'; :"
	assert_cells 'message stdout' 'profiled by v8|--own\n'
	assert_regex "$(cd out/1-a && echo *)" '^perf.log stderr.log stdout.log trace.[0-9]+.0.cpuprofile$'
}

@test "a profiler that is named runs alone, and once" {
	launch 1 --trace v8 10 sh -c 'echo "${NODE_OPTIONS%% *}|$JAVA_TOOL_OPTIONS"'
	assert_cells 'message stdout' 'no trace was written; did the job run Node?|--require|\n'
}

@test "--trace refuses what a profiler cannot record" {
	for case in 'dwarf,waits:dwarf records no waits' 'auto,gc:"gc" is not allocations' 'auto,0hz:a rate from 1hz' \
		'gc,auto:cannot be combined'; do
		launch 125 --trace "${case%%:*}" 10 sh
		assert_stderr_has "${case#*:}"
	done
}
