# Against tests/mock-runtime. tests/live/services.bats has the real one.
load ../helpers
load ../service

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	zstd -qdc "$SAMPLES/base/1.nettrace.zst" >whole
	started=()
}

teardown() {
	for job in "${started[@]}"; do
		{ kill -KILL "$job" && wait "$job"; } 2>/dev/null || true
	done
}

# background COMMAND... sets $pid.
background() {
	"$@" 3>&- &
	pid=$!
	started+=("$pid")
}

# runtime MODE [FOLDER] starts the mock, with a TMPDIR that is not ours. Tests stop it, so it has a
# session of its own: the kernel hangs up on an orphaned group that has a stopped process.
runtime() {
	rm -f requests
	TMPDIR=${2:-$PWD} background setsid "$ROOT/tests/mock-runtime" "$1" whole >requests
	target=$pid
	await grep -q ready requests
}

record() {
	run --separate-stderr nettrace-record --pid "$target" "$@"
}

# recording OPTION... starts one to `got`, and waits for its first bytes.
recording() {
	background nettrace-record --pid "$target" --trace gc "$@" >got 2>errors
	await test -s got
}

assert_recording_ends() {
	status=0
	wait "$pid" || status=$?
	stderr=$(<errors)
	assert_equal "$status" "$1"
}

assert_first_half() {
	head -c $(($(wc -c <whole) / 2)) whole | cmp - got
}

@test "passes the trace on byte for byte, and stops the session that it started" {
	runtime normal
	record --trace gc --duration 0 --output got
	assert_success
	assert_equal "$output$stderr" ''
	cmp whole got
	assert_equal "$(<requests)" 'ready
start buffer=256 format=1 rundown=1 stacks=1
Microsoft-Windows-DotNETRuntime:0x1:4:
stop'
}

@test "streams before the trace ends, and INT, TERM and HUP each end it whole" {
	for signal in INT TERM HUP; do
		rm -f got
		runtime normal
		recording
		kill -"$signal" "$pid"
		assert_recording_ends 0
		cmp whole got
	done
}

@test "presets, providers and meters merge into one entry for each provider" {
	runtime normal
	record --trace GC,jit,My-Source:0x2:3:a=b:c --trace My-Source:4:0 --meter A --meter B,C \
		--buffer 9 --duration 0 -o got
	assert_success
	run cat requests
	assert_line 'start buffer=9 format=1 rundown=1 stacks=1'
	assert_line 'Microsoft-Windows-DotNETRuntime:0x19:5:'
	assert_line 'My-Source:0x6:0:a=b:c'
	assert_line --regexp '^System.Diagnostics.Metrics:0x3:4:SessionId=.*;Metrics="A,B,C"$'
}

@test "one's own DiagnosticSource filter is added to that of requests" {
	runtime normal
	record --trace 'requests,Microsoft-Diagnostics-DiagnosticSource:2:4:FilterAndPayloadSpecs=Mine/Event,requests' \
		--duration 0 -o got
	assert_equal "$(grep -c Hosting.EndRequest requests) $(grep -c 'Mine/Event"' requests)" '1 1'
}

@test "--size ends the trace, and the command goes on" {
	runtime normal
	record --trace gc --size 0.001 -o got -- sh -c 'until grep -q ^stop requests; do sleep 0.1; done; sleep 0.2; echo done'
	assert_success
	assert_output 'done'
	assert_stderr_has 'as it has reached 0.001 MB'
	cmp whole got
}

@test "a heap snapshot ends by itself, and is spared the stacks and the rundown" {
	runtime normal
	record --trace heap -o got
	assert_success
	run cat requests
	assert_line 'start buffer=1024 format=1 rundown=0 stacks=0'
	assert_line --index 2 'Microsoft-Windows-DotNETRuntime:0x0:1:' # for the names of types
	assert_line --index 5 'Microsoft-Windows-DotNETRuntime:0x1980001:5:'
	cmp whole got
}

@test "a runtime that cannot spare stacks is asked again in the older way" {
	runtime old
	record --trace requests --duration 0 -o got
	assert_success
	cmp whole got
	grep -qx 'start buffer=256 format=1 rundown=0 stacks=1' requests
}

@test "the launcher takes the same presets, and no preset lowers the level 0" {
	config() {
		launch-with-timeout -q --dir out --trace "$1" 10 printenv DOTNET_EventPipeConfig |
			grep -o 'Microsoft-Windows[^\\]*'
	}
	assert_equal "$(config Microsoft-Windows-DotNETRuntime:0x10:0,gc)" \
		Microsoft-Windows-DotNETRuntime:0x11:0
	assert_equal "$(config threadpool)" \
		Microsoft-Windows-DotNETRuntime:0x40000010000:5,System.Runtime:0x0:1:EventCounterIntervalSec=1
	run config requests
	assert_output --partial Microsoft.AspNetCore.Hosting:0xf00000000000:4
	refute_output --partial FilterAndPayloadSpecs
}

@test "a command runs while the trace does, and its output never enters the trace" {
	runtime normal
	record --trace gc -o got -- sed -n '2s/ .*//p; /^stop/p' requests
	assert_success
	assert_output start
	cmp whole got
	nettrace-record --pid "$target" --trace gc -- echo hello >got 2>errors
	cmp whole got
	assert_equal "$(<errors)" hello
}

@test "a command that fails, fails the next program too, and the trace is kept" {
	runtime normal
	record --trace gc -o got -- sh -c 'exit 3'
	assert_trouble 'sh exited with status 3'
	cmp whole got
	pipeline "nettrace-record --pid $target --trace gc -- false | gc-filter"
	assert_failure 2
	record --trace gc -o got -- ./absent
	assert_trouble 'cannot run "./absent"'
	assert_equal "$(grep -c ^start requests) $(grep -cx stop requests)" '3 3'
}

@test "a command does not outlive the recording" {
	runtime normal
	recording -- sh -c 'echo $$ >child; exec sleep 600'
	await test -s child
	kill -TERM "$pid"
	assert_recording_ends 0
	assert_stderr_has 'stopped sh'
	[[ ! -e /proc/$(<child) ]]
	record --trace gc --duration 0.1 -o got -- sleep 600
	assert_success
	assert_stderr_has 'stopped sleep'
}

@test "a process that exits and finishes its trace is no trouble" {
	runtime ends
	record --trace gc -o got
	assert_success
	assert_stderr_has "process $target has ended"
	cmp whole got
}

@test "finds a socket in a relative TMPDIR, and one whose path the runtime had to cut" {
	long=$(printf 'x%.0s' {1..80})
	mkdir "$long" elsewhere
	runtime normal "$long"
	(cd elsewhere && nettrace-record --pid "$target" --trace gc --duration 0) | cmp - whole
}

@test "finds a process that has its own mounts and process numbers" {
	unshare --mount --pid --fork true || lacking 'namespaces cannot be made here'
	mkdir private
	# shellcheck disable=SC2016
	TMPDIR=$PWD/private background unshare --mount-proc --pid --kill-child sh -c \
		'mount -t tmpfs none private && exec "$0" normal whole' "$ROOT/tests/mock-runtime" >requests
	await grep -q ready requests
	target=$(pgrep --parent "$pid")
	assert_equal "$(ls private)" ''
	record --trace gc --duration 0 -o got
	assert_success
	cmp whole got
}

@test "finds a socket behind a link to an absolute path, and that of a process with its own clocks" {
	unshare --mount --time true || lacking 'namespaces cannot be made here'
	mkdir private
	ln -s "$PWD/private" link
	# shellcheck disable=SC2016
	TMPDIR=$PWD/link background unshare --mount --time --boottime 9000 --kill-child sh -c \
		'mount -t tmpfs none private && exec "$0" normal whole' "$ROOT/tests/mock-runtime" >requests
	await grep -q ready requests
	target=$(pgrep --parent "$pid")
	nettrace-record --list | grep -q "^$target"$'\t'
	record --trace gc --duration 0 -o got
	assert_success
}

@test "a process that waits for a tool is let go once the trace runs" {
	DOTNET_DefaultDiagnosticPortSuspend=1 runtime normal
	record --trace gc --duration 0 -o got
	assert_success
	assert_equal "$(cut -d ' ' -f 1 requests | grep -v : | xargs)" 'ready start resume stop'
}

@test "--list gives the processes that have a socket" {
	runtime normal
	run nettrace-record --list
	assert_line --index 0 $'pid\tcommand'
	assert_line --regexp "^$target"$'\t.*mock-runtime normal whole$'
	refute_line --regexp "^$$"$'\t'
}

@test "each reason that a process cannot be reached has its message, and spares the output" {
	echo earlier >got
	runtime stale
	stale=$target
	TMPDIR=$PWD background sleep 600
	plain=$pid
	TMPDIR=$PWD background sleep 600
	reused=$pid
	touch "dotnet-diagnostic-$reused-1-socket"
	DOTNET_EnableDiagnostics=0 background sleep 600
	off=$pid
	runtime normal
	kill -STOP "$target"
	await grep -q stopped "/proc/$target/status"
	while read -r target message; do
		record --trace gc -o got
		assert_trouble "$message"
	done <<-END
		2147483647 no such process: 2147483647
		$plain process $plain (sleep) is not .NET; --list
		$reused a stale socket is left from an earlier process
		$stale has a stale socket: nothing listens at
		$off has diagnostics switched off by DOTNET_EnableDiagnostics=0
		$target is stopped; let it go on with
	END
	assert_equal "$(<got)" earlier
}

@test "another user's process is refused" {
	((EUID == 0)) || lacking 'only root can run as another user'
	runtime normal
	run --separate-stderr setpriv --reuid 65534 --regid 65534 --clear-groups \
		/proc/self/fd/4 --pid "$target" --trace gc 4<"$BUILD/bin/nettrace-record"
	assert_trouble "process $target belongs to another user (uid 0)"
}

@test "each bad answer has its message" {
	while read -r mode message; do
		runtime "$mode"
		record --trace gc --duration 0 --timeout "$([[ $mode == silent ]] && echo 0.2 || echo 20)" -o got
		assert_trouble "$message"
	done <<-END
		refuses refused to trace (0x80131515): it does not support tracing
		foreign the answer on its socket is not a .NET runtime's
		silent did not answer within 0.2 s
	END
}

@test "a timeout of 0 sets no limit" {
	runtime normal
	record --trace gc --duration 0 --timeout 0 -o got
	assert_success
}

@test "a runtime that does not end the trace is given up" {
	runtime deaf
	record --trace gc --duration 0 --timeout 2 -o got
	assert_trouble 'did not end the trace within 2 s'
}

@test "a process that dies leaves what was recorded, and nothing else" {
	runtime normal
	recording
	await assert_first_half
	kill -KILL "$target"
	assert_recording_ends 2
	assert_stderr_has "process $target died or hung up in mid-trace"
	assert_first_half
	run -2 nettrace-to-tsv got
	run -0 nettrace-to-tsv --partial got
}

@test "a process that is stopped in mid-trace finds a request to stop when it goes on" {
	runtime normal
	recording
	kill -STOP "$target"
	assert_recording_ends 2
	assert_stderr_has 'has been stopped for 3 s'
	kill -CONT "$target"
	await grep -qx stop requests
}

@test "a full disk switches tracing off" {
	runtime normal
	record --trace gc -o /dev/full
	assert_trouble '/dev/full: cannot write: No space left on device'
	grep -qx stop requests
}

@test "a reader that goes away switches tracing off, even when there is nothing to write" {
	runtime normal
	run --separate-stderr bash -o pipefail -c \
		"nettrace-record --pid $target --trace gc | head -c $(($(wc -c <whole) / 2)) >got"
	assert_failure 2
	assert_stderr_has 'stdout: the reader has gone away'
	grep -qx stop requests
}

@test "a reader that stops reading does not hold up the process" {
	runtime floods
	mkfifo pipe
	exec 4<>pipe
	record --trace gc --duration 0.3 --timeout 2 -o pipe
	assert_trouble 'pipe: the reader did not take the end of the trace within 2 s'
	await grep -qx stop requests
}

@test "a process can exit while the reader stalls, and the reader gets all of the trace later" {
	{ head -c 4000000 /dev/zero && cat whole; } >long
	mv long whole
	runtime ends
	mkfifo pipe
	exec 4<>pipe
	background nettrace-record --pid "$target" --trace gc -o pipe
	wait "$target"
	head -c "$(wc -c <whole)" <&4 | cmp - whole
	wait "$pid"
}

@test "a reader that falls behind by more than the buffer ends the trace, which is an error" {
	runtime floods
	mkfifo pipe
	exec 4<>pipe
	background nettrace-record --pid "$target" --trace gc --buffer 1 -o pipe 2>errors
	await grep -qx stop requests
	head -c $(($(wc -c <whole) + 4000000)) <&4 >got
	assert_recording_ends 2
	assert_stderr_has 'the reader fell 1 MB behind'
}

@test "mistakes in the options are named before anything is attached to" {
	runtime normal
	record --trace reqests
	assert_trouble '"reqests" is not PROVIDER:HEX_KEYWORDS:LEVEL or one of: gc '
	record
	assert_trouble 'say what to record'
	record --list
	assert_trouble '--list takes nothing else'
	run --separate-stderr nettrace-record --trace gc
	assert_trouble '--pid is missing'
	assert_equal "$(<requests)" ready
}
