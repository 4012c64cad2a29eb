# shellcheck disable=SC2154  # bats sets $stderr
load ../helpers
load ../events

# Stacks, from the methods that `explain` names.
POOL=0x100 USER=0x1000 OTHER=0x2000 ASYNC=0x3000
IDLE="$POOL;0x200" SLEEP=0x300 RESULT=0x400 DRIVER=0x500 GENERATED=0x600 RESUMED=0x700 MONITOR=0x800

# explain [OPTION...] reads lines for `events`, whose last word is [STACK][@ACTIVITY].
explain() {
	local threading=System.Threading
	events "$(named 0x100 $threading.PortableThreadPool+WorkerThread Start
		named 0x200 $threading.LowLevelLifoSemaphore Wait; named 0x300 $threading.Thread Sleep
		named 0x400 $threading.Tasks.Task InternalWait; named 0x500 Npgsql.Connector Read
		named 0x600 dynamicClass lambda_method1; named 0x700 $threading.Tasks.Task RunContinuations
		named 0x800 $threading.Monitor Enter
		named 0x1000 Shop Pay; named 0x2000 Shop Refund; named 0x3000 'Shop+<Load>d__1' MoveNext
		dequeue 0 9 1; inside 0 9 "$IDLE"; sort -s -n -k 1,1)" |
		sed '1s/$/@activity/; /@/!s/$/@/; s/@/\t/; s/^999\t/'"${END:-999}"'\t/' >events.tsv
	run --separate-stderr span-explain --findings findings.tsv "$@" events.tsv
}

# request ACTIVITY THREAD START [STOP]
request() {
	echo "$3 $2 Microsoft.AspNetCore.Hosting:3:RequestStart $(fields method=GET path=/pay/7) @$1"
	[[ -z ${4:-} ]] || echo "$4 $2 Microsoft.AspNetCore.Hosting:4:RequestStop {} @$1"
}

# call ACTIVITY START STOP STACK
call() {
	echo "$2 1 System.Net.Http:1:RequestStart $(fields scheme=http host=h port=80 pathAndQuery=/x) $4@$1"
	echo "$3 1 System.Net.Http:2:RequestStop {} @$1"
}

# awaits ACTIVITY TASK START [STOP [STACK]], on thread 1.
awaits() {
	await_begin "$3" 1 "$2" 0 "${5:-$ASYNC}@$1"
	[[ -z ${4:-} ]] || await_end "$4" 1 "$2"
}

# inside TIME THREAD STACK is a sample in managed code, and outside one that has left it.
inside() { echo "$1 $2 sampler:0:ThreadSample {\"Type\":2} $3"; }
outside() { echo "$1 $2 sampler:0:ThreadSample {\"Type\":1} $3"; }

# each FIRST LAST SAMPLER THREAD STACK takes a sample every 10 ms.
each() { for ((ms = $1; ms <= $2; ms += 10)); do "$3" $ms "$4" "$5"; done; }

# locked TIME THREAD OWNER STACK
locked() { echo "$1 $2 81 {\"LockOwnerThreadID\":$3} $4"; }

assert_findings() {
	output=$(<findings.tsv) assert_cells 'finding status where' "$@"
}

@test "parts that overlap are counted once, and add up" {
	explain < <(request a 1 10 400; call a 20 120 $ASYNC; call a 70 170 $ASYNC; awaits a 1 20 250
		printf '%s\n' '100 5 9 {"Reason":1}' '110 5 3 {}' '300 1 91 {} @a'; locked 260 1 0 $USER@a
		inside 170 1 "$IDLE"; awaits a 2 310 390; enqueue 360 1 7 @a; dequeue 390 1 7)
	assert_cells 'duration_ms running_ms queue_ms call_ms lock_ms await_ms gc_pause_ms other_ms cause where' \
		'390.0000|40.0000|30.0000|140.0000|40.0000|130.0000|10.0000|0.0000|call|Shop.Load'
}

@test "the parts of seeded requests, whatever they do at once, add up to their durations" {
	RANDOM=24
	explain < <(for n in {1..40}; do
		start=$((RANDOM % 500)) a=$((RANDOM % 200)) b=$((RANDOM % 200)) thread=$((n % 4 + 1))
		request "r$n" $thread $start $((start + 250))
		call "r$n" $((start + a)) $((start + a + b)) $USER; awaits "r$n" "$n" $((start + b)) $((start + a + b))
		locked $((start + a)) $thread 0 "$USER@r$n"; echo "$((start + a + 9)) $thread 91 {}"
		enqueue $((start + 1)) 1 "$n" "@r$n"; dequeue $((start + b + 1)) $thread "$n"
		outside $((start + a)) $thread "$POOL;$USER;$SLEEP"
	done)
	assert_equal "$(awk -F '\t' 'NR > 1 { sum = 0; for (i = 8; i <= 16; i++) sum += $i < 0 ? 1e9 : $i
		n += (sum - 250) ^ 2 < 1e-4 } END { print n }' <<<"$output")" 40
}

@test "a call that a thread blocks on is the blocked pool's time, and so is that of its victims" {
	explain < <(request a 2 10 900; task_event 10 2 10:TaskWaitBegin 'TaskID=1 Behavior=1' "$POOL;$USER;$RESULT@a"
		call a 10 900 $USER; await_end 900 2 1
		request b 1 20 820; call b 20 820 $OTHER; enqueue 215 9 3; dequeue 820 9 3)
	assert_cells 'call_ms queue_ms blocked_ms where' '200.0000|600.0000|0.0000|Shop.Pay' '0.0000|0.0000|890.0000|Shop.Pay'
	assert_findings 'starvation|fail|Shop.Pay'
}

@test "the innermost await of the user's is named, and not the method that resumed it" {
	explain < <(request a 1 10 500; await_begin 10 1 1 2 "$OTHER;$ASYNC@a"; await_begin 10 1 2 3 $OTHER@a
		await_end 400 1 1; await_begin 400 1 4 2 "$USER;$RESUMED;$MONITOR@a"; await_end 500 1 4; await_end 500 1 2)
	assert_cells 'await_ms where' '490.0000|Shop.Load'
	run cat findings.tsv
	assert_output --partial 'Shop.Load, called by Shop.Refund, waits at an await. That takes 80% of the time of GET /pay/{id}'
	refute_output --partial Shop.Pay
}

@test "samples tell computing from sleeping and from a driver, on the thread that has the request" {
	explain < <(request a 1 5 905; each 10 300 inside 1 "$POOL;$USER"; each 310 500 outside 1 "$POOL;$OTHER;$SLEEP"
		each 510 900 outside 1 "$POOL;$ASYNC;$DRIVER"; each 10 900 outside 2 "$OTHER;$SLEEP")
	assert_cells 'running_ms blocked_ms sql_ms' '300.0000|200.0000|400.0000'
	assert_findings 'sql|fail|Shop.Load' 'cpu|fail|Shop.Pay' 'starvation|fail|Shop.Refund'
}

@test "a handler that was inlined, with its sleep, is named by the endpoint's log" {
	explain < <(request a 1 5 505; each 10 500 outside 1 "$POOL;$GENERATED"
		echo "5 1 Microsoft-Extensions-Logging:2:Message {\"FormattedMessage\":\"Executing~endpoint~'HTTP:~GET~/pay~=>~Nap'\"} @a")
	assert_cells 'blocked_ms where' '495.5000|Nap'
}

@test "a lock's finding names its holder, and takes in the holder's time" {
	explain < <(request a 1 5 605; each 10 600 outside 1 "$POOL;$USER;$OTHER;$SLEEP"
		request b 2 100 606; locked 100 2 1 "$POOL;$USER@b"; echo '605 2 91 {} @b')
	assert_findings 'lock|fail|Shop.Pay'
	grep -q 'a lock that is held in Shop.Refund' findings.tsv
}

@test "a deadlock is one finding with its cycle, and one from before the trace still shows" {
	END=5000 explain < <(request a 1 1; request b 2 1; locked 10 1 2 $USER@a; locked 20 2 1 $OTHER@b)
	assert_findings 'hang|fail|Shop.Pay'
	grep -q 'Shop.Pay waits for a lock that Shop.Refund holds, which waits for a lock that Shop.Pay holds' findings.tsv
	END=5000 explain < <(request a 1 1 2; outside 10 2 "$OTHER;$MONITOR"; outside 4000 2 "$OTHER;$MONITOR")
	assert_findings 'hang|fail|Shop.Refund'
}

@test "--lock gives the cycle of a deadlock that is older than the trace" {
	END=5000 explain --lock 1:2 --lock 2:1 < <(request a 3 1 2; outside 10 1 $USER; outside 10 2 $OTHER)
	grep -q 'Shop.Pay waits for a lock that Shop.Refund holds, which waits' findings.tsv
}

@test "a hang from the heap is dropped if the trace saw awaits end there" {
	table 'finding|status|message|where' 'hang|fail|old|Shop.Load' 'hang|fail|old|Shop.Save' >heap.tsv
	explain --with heap.tsv < <(request a 1 1 9; awaits a 1 2 8)
	assert_findings 'hang|fail|Shop.Save'
}

@test "an await that never ends is a hang, unless others there take as long" {
	END=5000 explain < <(request a 1 1; awaits a 1 2; request b 1 3 9; awaits b 2 4 8)
	assert_cells 'ended duration_ms' '1|6.0000' '0|4999.0000'
	assert_findings 'hang|fail|Shop.Load'
	END=5000 explain < <(request a 1 1; awaits a 1 2; request b 1 3 4000; awaits b 2 4 3999)
	assert_findings 'await|fail|Shop.Load'
}

@test "many quick queries or exceptions in a request are trouble, and a few are not" {
	repeat() {
		request a 1 1 40
		for ((n = 1; n <= $1; n++)); do
			echo "$n 1 80 {\"ExceptionType\":\"Oops\"} $OTHER@a"
			echo "$n 1 Npgsql.Sql:3:CommandStart {\"sql\":\"SELECT~$n\"} $USER@a"; echo "$n.5 1 Npgsql.Sql:4:CommandStop {} @a"
		done
	}
	explain < <(repeat 12)
	assert_findings 'sql|fail|Shop.Pay' 'exceptions|fail|Shop.Refund'
	grep -q 'up to 12 times in a request: SELECT ?' findings.tsv
	explain < <(repeat 3)
	assert_findings 'none|pass|'
}

@test "a library's lock is named, unless it is part of what a query or an exception costs" {
	inner_lock() { request a 1 1 900; locked 100 1 0 "$USER;$DRIVER;$MONITOR@a"; echo '800 1 91 {} @a'; }
	explain < <(inner_lock)
	grep -q 'Shop.Pay waits for a lock inside Npgsql.Connector.Read' findings.tsv
	explain < <(inner_lock; each 801 891 outside 1 "$USER;$DRIVER"; each 2 92 outside 1 "$USER;$DRIVER")
	assert_findings 'sql|fail|Shop.Pay'
	explain < <(inner_lock; yes "900 1 80 {\"ExceptionType\":\"Oops\"} $USER" | head -n 500)
	assert_findings 'exceptions|fail|Shop.Pay'
}

@test "long pauses are put down to the method that allocates" {
	explain < <(request a 1 1 2; printf '%s\n' "100 1 35 {} $OTHER" '100 1 9 {"Reason":1}' '300 1 3 {}')
	assert_findings 'gc|fail|Shop.Refund'
}

@test "a process that is busy with many small requests is healthy, and one with larger ones is not" {
	busy() {
		for ((n = 0; n < 60; n += $1)); do request "r$n" 1 $n $((n + $1)); done
		for n in {0..59}; do inside "$n.5" 1 "$POOL;$USER"; done
	}
	END=60 explain < <(busy 1)
	assert_findings 'none|pass|'
	END=60 explain < <(busy 4)
	assert_findings 'cpu|fail|Shop.Pay'
}

@test "one slow first request is no finding, but a slow one in each fifty is" {
	quick() { for n in {1..150}; do request "q$n" 2 $((n + 500)) $((n + 501)); done; }
	explain < <(quick; request a 1 1 400; awaits a 1 1 400)
	assert_findings 'none|pass|'
	explain < <(quick; for n in 1 2 3; do request "a$n" 1 1 200; awaits "a$n" $n 1 200; done)
	assert_findings 'await|fail|Shop.Load'
}

@test "a program's start is split by its innermost load" {
	explain --causes causes.tsv < <(echo "0 1 152 $(fields ModuleID=2 ModuleILPath=System.Private.CoreLib.dll)"
		printf '%s\n' '40 1 290 {}' '50 1 291 {"AssemblyName":"App,~Version=1"}' "60 1 145 {}" '62 1 73 {}' \
			'65 1 74 {"TypeName":"Cart"}' "80 1 143 $(method 1 0x9000 0x100 8 Config .cctor)"
		inside 90 9 "$IDLE"; outside 90 1 0x9000; each 100 290 outside 1 "0x9000;$SLEEP")
	output=$(<causes.tsv) assert_cells 'part what weight' 'runtime||40000000' 'assembly|App|10000000' \
		'type|Cart|3000000' 'jit|Config..cctor|17000000' 'constructor|Config..cctor|290000000'
	assert_findings 'startup|fail|Config..cctor'
}

@test "what could not be judged is never nothing found" {
	explain </dev/null
	assert_findings 'unjudged|skip|'
	explain --unjudged 'The load failed.' < <(request a 1 1 2)
	assert_findings 'unjudged|skip|'
	explain < <(request a 1 1 2; echo '3 1 perfpipe:0:EventsLost {"count":5}')
	grep -q 'unjudged.*lost events' findings.tsv
	span-explain --findings findings.tsv "$SAMPLES/service.nettrace.zst" >/dev/null
	grep -q 'unjudged.*Record with --trace waits' findings.tsv
	run --separate-stderr span-explain "$SAMPLES/profile.nettrace.zst"
	assert_trouble 'no request started'
}

@test "other findings are ranked among its own, and take the place of none" {
	table 'finding|status|message|where|cost_ms' 'leak|fail|It grows.|Shop.Keep|50' 'none|pass|||' >more.tsv
	explain --with more.tsv < <(request a 1 1 2)
	assert_findings 'leak|fail|Shop.Keep'
	explain --with more.tsv < <(request a 1 1 400; awaits a 1 1 400)
	assert_findings 'await|fail|Shop.Load' 'leak|fail|Shop.Keep'
}

@test "code that was built elsewhere than the program is a library's" {
	built() { echo "$1 1 rundown:154:x $(fields ModuleID="$2" ModuleILPath="$3" ManagedPdbBuildPath="$4")"; }
	explain < <(request a 1 1 400; awaits a 1 1 400 "$ASYNC;0x9000"
		echo "0 1 143 $(method 1 0x9000 0x100 8 Acme.Bus Send | sed 's/ModuleID":1/ModuleID":2/')"
		echo '998 1 Microsoft-DotNETCore-EventPipe:1:ProcessInfo {"CommandLine":"dotnet~/app/shop.dll"}'
		built 999 1 /app/shop.dll /src/shop.pdb; built 999 2 /app/bus.dll /_/bus.pdb)
	grep -q 'Shop.Load waits at an await of Acme.Bus.Send' findings.tsv
}
