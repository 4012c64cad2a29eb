# Attaching to a real service, whose true behaviour is known.
# shellcheck disable=SC2154  # service.bash sets $service and $url
load ../helpers
load ../cookbook
load ../service

TOOLS_VERSION=10.0.750501

teardown() {
	stop_service
}

# serve [VERSION] starts the service.
serve() {
	need curl
	use_dotnet "${1:-10}"
	start_service "$dotnet"
	grep -q "/Microsoft.NETCore.App/${1:-10}\." "/proc/$service/maps"
	export url
	export -f get
}

# total NAME TAGS FILE sums a counter's values.
total() {
	awk -F '\t' -v name="$1" -v tags="$2" '$3 == name && $4 == tags { sum += $5 } END { print sum }' "$3"
}

# 67 requests, with the one that /call makes, and many of them at once.
load_service() {
	get 'fast?[1-40]' 'broken?[1-3]' 'gc?[1-2]' &
	curl --silent --noproxy '*' --parallel --parallel-immediate "$url/slow?[1-16]" >/dev/null 2>&1 &
	get call orders/30 absent throw
	wait
	curl --silent --noproxy '*' --max-time 1 "$url/hang" || true
}

counts_are_exact() {
	serve "$1"
	export -f load_service
	# The last sleep is for a busy machine, on which a meter's report may be late.
	nettrace-record --pid "$service" --trace requests,counters,Scenes-Orders --meter Scenes \
		--output trace -- bash -c 'load_service; sleep 1'
	[[ $1 == 6 ]] || await traces_running 0 # whose threads have no such name

	span-filter trace >spans
	output=$(tsv-where 'name~^(request|call)$' spans | tsv-stats --by detail,code count)
	assert_equal "$(cells 'detail code count' | sort)" "$(sort <<-END
		GET /absent|404|1
		GET /broken|500|3
		GET /call|200|1
		GET /fast|200|40
		GET /gc|200|2
		GET /hang||1
		GET /orders/30|200|1
		GET /slow|200|17
		GET /throw|500|1
		GET $url/slow|200|1
	END
	)"
	# A timer may fire a tick of the coarse clock early.
	tsv-where 'detail~/slow$' spans | tsv-check 'duration_ms>70' >/dev/null
	tsv-where 'detail=GET /gc' spans | tsv-check 'gc_pause_ms>0' >/dev/null
	assert_equal "$(awk -F '\t' '$3 == "Scenes-Orders/Order" && $2 != "" {
		split($4, part, /[:,]/); count += $2 > part[2] - 10 } END { print count }' spans)" 30

	assert_equal "$(gc-filter trace | grep -c Induced)" 2
	counter-filter trace >counters
	assert_equal "$(total scenes.requests '' counters)" 67
	[[ $1 != 6 ]] || return 0 # its histograms have only quantiles
	assert_equal "$(total scenes.orders item=tea,statistic=count counters)" 30
	assert_equal "$(total scenes.orders item=tea,statistic=sum counters)" 465
}

# The service listens to its runtime, which then names each type only once.
leak_is_found() {
	serve "$1"
	get reports leak/100
	export pid=$service
	eval "$(recipe 'FIND A LEAK' | sed 's|^sleep .*|get leak/5000|')"
	heap-filter before.nettrace | grep -qx $'LeakedSession\t100\t2400'
	heap-filter after.nettrace | grep -qx $'LeakedSession\t5100\t122400'
	run heap-filter --since before.nettrace after.nettrace
	assert_cells 'finding where' 'leak|static sessions'
	assert_output --partial 'and 5000 objects'
}

@test ".NET 6: requests, calls, activities, GCs and meters have exact counts" {
	counts_are_exact 6
}

@test ".NET 8: requests, calls, activities, GCs and meters have exact counts" {
	counts_are_exact 8
}

@test ".NET 10: requests, calls, activities, GCs and meters have exact counts" {
	counts_are_exact 10
}

@test ".NET 6: the recipe counts the leaked objects, and names the field that holds them" {
	leak_is_found 6
}

@test ".NET 8: the recipe counts the leaked objects, and names the field that holds them" {
	leak_is_found 8
}

@test ".NET 10: the recipe counts the leaked objects, and names the field that holds them" {
	leak_is_found 10
}

@test "objects that were dropped do not count as live while other threads allocate" {
	serve
	get churn churn
	for _ in {1..8}; do
		get chain/100000 gc gc unchain
		nettrace-record --pid "$service" --trace heap | heap-filter >types
		run -1 grep -P '^(Link\t|\[type)' types
	done
}

@test "what COMMAND adds at once to an observed counter is counted" {
	serve
	nettrace-record --pid "$service" --meter Scenes -- bash -c 'get visit; sleep 1' | counter-filter >counters
	assert_equal "$(total scenes.visits '' counters)" 1
}

@test "a process that waits for a tool is traced from its start, unless it waits for another" {
	need dotnet
	DOTNET_DefaultDiagnosticPortSuspend=1 dotnet "$(dotnet_program scenes)" alloc 1 >/dev/null 3>&- &
	service=$!
	await traces_running 0
	nettrace-record --pid "$service" --trace gc | gc-filter | grep -q Induced
	DOTNET_DiagnosticPorts=$PWD/absent dotnet "$(dotnet_program scenes)" alloc 1 3>&- &
	service=$!
	await traces_running 0
	run -2 nettrace-record --pid "$service" --trace gc --duration 0 -o trace
	assert_output --partial 'it may wait for the tool that DOTNET_DiagnosticPorts names'
}

@test "diagnose leaves the service's own counters as they were" {
	serve
	get reports
	# shellcheck disable=SC2016
	perfpipe diagnose --no-fail --out out "$service" -- 'curl --silent --noproxy "*" "$url/fast"; sleep 2'
	assert_equal "$(curl --silent --noproxy '*' "$url/reports")" 0
}

@test "a snapshot that overflows the buffer is an error" {
	serve
	get chain/200000
	pipeline "nettrace-record --pid $service --trace heap --buffer 1 | heap-filter"
	assert_trouble 'events were lost'
}

@test "a GC shows while the recording goes on, and INT leaves stacks with names" {
	serve
	mkfifo live
	nettrace-record --pid "$service" --trace gc,cpu --output live 3>&- &
	recorder=$!
	tee trace <live 3>&- | gc-filter >gcs 3>&- &
	reader=$!
	await test -s trace
	get gc
	await grep -q Induced gcs
	kill -INT "$recorder"
	wait "$recorder"
	wait "$reader"
	stack-symbolize trace | grep -q 'Scenes.Serve'
}

@test "whatever becomes of the recorder, tracing ends and the service goes on" {
	serve
	run -2 nettrace-record --pid "$service" --trace requests --output /dev/full
	await traces_running 0
	pipeline "nettrace-record --pid $service --trace gc | head -c 1"
	assert_stderr_has 'the reader has gone away'
	await traces_running 0
	for signal in STOP KILL; do
		nettrace-record --pid "$service" --trace counters --output "$signal" 3>&- &
		await traces_running 1
		if [[ $signal == STOP ]]; then kill -STOP "$service"; else kill -KILL $!; fi
		wait $! && fail 'the recorder did not fail'
		kill -CONT "$service"
		await traces_running 0
	done
	get fast
}

@test "a service that is killed leaves a trace that opens with --partial" {
	serve
	nettrace-record --pid "$service" --trace requests --output trace 2>errors 3>&- &
	await traces_running 1
	get 'fast?[1-5]'
	has_requests() { [[ $(span-filter --partial trace 2>/dev/null | grep -c 'GET /fast.200') == 5 ]]; }
	await has_requests
	recorder=$!
	stop_service
	wait "$recorder" && fail 'the recorder did not fail'
	grep -q 'died or hung up in mid-trace' errors
	run -2 span-filter trace
	has_requests
}

@test "a runtime without a socket is told from a program that is not .NET" {
	DOTNET_EnableDiagnostics=0 serve
	run -2 nettrace-record --pid "$service" --trace gc
	assert_output --partial 'diagnostics switched off by DOTNET_EnableDiagnostics=0'
	stop_service
	serve
	nettrace-record --list | grep -q "^$service"$'\t.*scenes.dll serve'
	rm "${TMPDIR:-/tmp}/dotnet-diagnostic-$service"-*
	run -2 nettrace-record --pid "$service" --trace gc
	assert_output --partial 'runs .NET, but'
}

@test "the heap agrees with dotnet-gcdump's, and the trace opens in TraceEvent" {
	serve
	gcdump=$("$ROOT/tests/dotnet/tool" dotnet-gcdump $TOOLS_VERSION)
	get leak/700 chain/3000
	nettrace-record --pid "$service" --trace heap >/dev/null # the first one adds to the heap
	"$gcdump" report --process-id "$service" | tr -d , >theirs
	nettrace-record --pid "$service" --trace heap | heap-filter >ours
	for type in LeakedSession Link; do
		assert_equal "$(awk -v type=$type '$1 == type { print $2, $3 }' ours)" \
			"$(awk -v type=$type '$3 == type { print $2, $1 * $2 }' theirs)"
	done
	# Each snapshot lets finalizers and caches free a little of what the next would have seen.
	table 'pct' "$(awk 'NR == FNR { ours += $NF; next } /GC Heap bytes/ { print 100 * ours / $1 }' ours theirs)" |
		tsv-check 'pct>97' 'pct<103'

	nettrace-record --pid "$service" --trace requests,gc --output trace -- bash -c "get 'fast?[1-7]' gc"
	dotnet "$(dotnet_program trace-event)" text trace >events
	assert_equal "$(wc -l <events)" "$(nettrace-to-tsv trace | tail -n +2 | grep -cvP '\tperfpipe\t')"
	assert_equal "$(grep -c 'path=/fast' events)" 7
}

@test "a meter's total and the runtime's counters agree with dotnet-counters" {
	serve
	counters=$("$ROOT/tests/dotnet/tool" dotnet-counters $TOOLS_VERSION)
	work="get 'fast?[1-25]' 'gc?[1-3]'"
	bash -c "$work" # so that both see the same assemblies
	# The runtime's EventCounters can have two readers at once, but its meters cannot.
	"$counters" collect --process-id "$service" --counters 'Scenes,EventCounters\System.Runtime' \
		--format csv --output theirs.csv --duration 00:00:05 >/dev/null 3>&- </dev/null &
	await traces_running 1
	sleep 1
	bash -c "$work"
	wait $!
	nettrace-record --pid "$service" --trace counters --meter Scenes -- \
		bash -c "sleep 1; $work; sleep 1" | counter-filter >ours
	theirs() { awk -F , -v name="$1" 'index($3, name) == 1 { sum += $5; last = $5 } END { print '"$2"' }' theirs.csv; }
	assert_equal "$(total scenes.requests '' ours) $(theirs scenes.requests sum)" '28 28'
	assert_equal "$(total gen-2-gc-count '' ours) $(theirs 'Gen 2 GC Count' sum)" '3 3'
	assert_equal "$(grep assembly-count ours | tail -n 1 | cut -f 5)" "$(theirs 'Number of Assemblies' last)"
}

@test "the counters show a starved thread pool" {
	need dotnet
	DOTNET_PROCESSOR_COUNT=2 dotnet "$(dotnet_program scenes)" starve >/dev/null 3>&- &
	pipeline "nettrace-record --pid $! --trace threadpool --duration 10s | counter-filter |
		tsv-where 'name~^threadpool-(adjustment|queue-length|thread-count)\$' |
		tsv-stats --by name,tags count max:value | tsv-table"
	assert_success
	assert_line --regexp 'threadpool-adjustment +reason=starvation'
	assert_line --regexp 'threadpool-queue-length +[1-9]'
}

@test "the launcher's preset gives a service's requests" {
	need dotnet curl
	# shellcheck disable=SC2016
	launch-with-timeout --quiet --trace requests --dir out 2m launch-with-service \
		--ready 'listening on (?<url>\S+)' "dotnet $(dotnet_program scenes) serve 0" \
		'curl --silent --noproxy "*" "$url/fast?[1-4]"' >/dev/null
	run span-filter out/*/*.nettrace
	assert_cells detail 'GET /fast' 'GET /fast' 'GET /fast' 'GET /fast'
}

@test "the launcher's perf trace has the runtime write its map, and no jit dump" {
	need dotnet perf
	DOTNET_PerfMapJitDumpPath=$PWD launch-with-timeout --quiet --trace perf --dir out 2m \
		dotnet "$(dotnet_program scenes)" alloc 1 >/dev/null
	assert_equal "$(echo perf-*.map jit-* | tr -d 0-9)" 'perf-.map jit-*'
}

@test "gc_pause_ms is most of the requests that a GC paused" {
	serve
	nettrace-record --pid "$service" --trace requests,counters --duration 1m -o service.nettrace 3>&- &
	await test -s service.nettrace
	get chain/1000000 'fast?[1-5]' 'gc?[1-3]'
	kill -INT $!
	wait $!
	span-filter service.nettrace | tsv-where 'detail=GET /gc' | tsv-calc 'share=gc_pause_ms/duration_ms' |
		tsv-stats count max:share | tsv-check count=3 'max_share>0.5' 'max_share<=1'
}

@test "the recipe for a long watch keeps five whole traces, and ends with the service" {
	serve
	pid=$service sh -c "$(recipe 'KEEP THE LAST MINUTES OF A LONG WATCH' | sed 's/1m/0.1/')" 3>&- &
	watch=$!
	await test watch-0.nettrace -nt watch-4.nettrace -a -e watch-4.nettrace
	kill -TERM "$watch"
	wait "$watch" || true
	assert_equal "$(echo watch-*)" "$(echo watch-{0..4}.nettrace)"
	for trace in watch-*; do nettrace-to-tsv "$trace" >/dev/null; done
	stop_service
	pid=$watch run sh -c "$(recipe 'KEEP THE LAST MINUTES OF A LONG WATCH')"
	assert_output --partial 'no such process'
}

@test "the recipe's gate fails a service that allocates far more for each request" {
	need dotnet wrk
	recipe 'GATE THROUGHPUT AND P99' |
		sed -e /^build/d -e "s|out/app.dll .*|$(dotnet_program scenes) serve 0|" -e 's|/orders|/alloc|g' \
			-e 's|wrk -d 5 \([^ ]*\)|curl --silent --noproxy "*" \1|; s|-d 10|-d 1 -t 1 -c 2|' >perfpipe.yaml
	echo 'variants: {base: {env: {GARBAGE_KB: 1}}, cand: {env: {GARBAGE_KB: 200000}}}' >>perfpipe.yaml
	run -1 perfpipe compare --max-rounds 20 --no-explain --out out
	assert_line --regexp 'requests_per_s .* regression'
	assert_line --regexp 'latency_p99_ns .* (regression|inconclusive)'
}
