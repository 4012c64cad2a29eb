# A trace from the real dotnet-trace tool, read by us and by Microsoft's TraceEvent.
# shellcheck disable=SC2016  # jq expands these

load ../helpers

RUNTIME=Microsoft-Windows-DotNETRuntime
EVERY_KEYWORD=0xFFFFFFFFFFFFFFFF

setup_file() {
	command -v dotnet >/dev/null || return 0 # each test says so
	WORKLOAD=$(dotnet_program workload)
	TRACE_EVENT=$(dotnet_program trace-event)
	DOTNET_TRACE=$("$ROOT/tests/dotnet/tool" dotnet-trace 10.0.750501)
	TRACE=$BATS_FILE_TMPDIR/app.nettrace
	WORKLOAD_TRUTH=$BATS_FILE_TMPDIR/logged.json
	export WORKLOAD TRACE_EVENT DOTNET_TRACE TRACE WORKLOAD_TRUTH

	# The keywords are GC, loader, JIT, contention, exceptions and threads.
	local providers=Microsoft-DotNETCore-SampleProfiler,$RUNTIME:0x1C019:5
	providers+=,Workload-Manifest:$EVERY_KEYWORD:5,Workload-SelfDescribing:$EVERY_KEYWORD:5
	"$DOTNET_TRACE" collect --output "$TRACE" --providers "$providers" -- dotnet "$WORKLOAD" \
		alloc_mb=80 live_mb=4 threads=2 spin_us=8000 throw_every=4 lock_every=1 induce_every=20 \
		events=14 settle_ms=0 </dev/null
}

# our_events OPTION... FILE writes a line of JSON for each event of the trace.
our_events() {
	nettrace-to-tsv "$@" | awk -F '\t' 'NR > 1 && $5 != "perfpipe" {
		printf "{\"tid\":%s,\"provider\":\"%s\",\"event\":\"%s\",\"id\":%s,\"payload\":%s}\n",
			$3, $5, $6, $7, $9
	}'
}

@test "runtime payloads have TraceEvent's values" {
	need dotnet jq
	# TraceEvent renumbers event 39, and takes some bits out of the fields that are left out here.
	dotnet "$TRACE_EVENT" json "$TRACE" >theirs
	our_events "$TRACE" >ours
	for side in ours theirs; do
		jq --slurp 'map(select((.provider | startswith("Microsoft")) and .id != 39 and .id < 1000))
			| sort_by(.provider, .id, .tid)' $side >$side.json
	done
	run -0 jq --null-input --compact-output --slurpfile ours ours.json --slurpfile theirs theirs.json '
		def from_hex: reduce (.[2:] | explode[]) as $c (0; . * 16 + $c - (if $c > 57 then 87 else 48 end));
		def agrees($text):
			if type == "number" then ($text | tonumber) as $n | . == $n or . == $n + 4294967296
			elif tostring == $text then true
			else startswith("0x") and from_hex == ($text | tonumber) end;
		[[$ours[0], $theirs[0]] | transpose[] | . as [$we, $they]
			| $we.payload | del(.MethodFlags, .CompactMechanisms, .ExpandMechanisms) | to_entries[]
			| $they.payload[.key] as $text | select($text != null and (.value | type) != "array")
			| {event: $we.event, key, value, $text, agrees: (.value | agrees($text))}]
		| {same_count: (($ours[0] | length) == ($theirs[0] | length)), many: (length > 10000),
			wrong: map(select(.agrees | not))[:3]}'
	assert_output '{"same_count":true,"many":true,"wrong":[]}'
}

@test "EventSource payloads have the values that the program logged" {
	need dotnet jq
	# The trace has no layout for two of the events, and jq refuses half a surrogate pair.
	filter='select(.event != "Blob" and .event != "WithArray") | {provider, event, payload}'
	sed 's/\\ud800/\\ufffd/' "$WORKLOAD_TRUTH" | jq --compact-output "$filter" >logged
	our_events --provider ^Workload "$TRACE" | jq --compact-output "$filter" >ours
	(($(wc -l <logged) > 200))
	diff logged ours
}

@test "the compiled methods are TraceEvent's" {
	need dotnet
	dotnet "$TRACE_EVENT" methods "$TRACE" | cut -d '(' -f 1 | sort >theirs
	nettrace-to-tsv --only jit "$TRACE" | jit-filter | tsv-where --columns namespace,method |
		tail -n +2 | tr '\t' . | cut -d '(' -f 1 | sort >ours
	grep --quiet Workload.Fibonacci ours
	diff theirs ours
}

@test "the hottest methods are TraceEvent's, with the same samples" {
	need dotnet
	hottest() {
		LC_ALL=C sort -t $'\t' -k 2,2nr -k 1,1 | sed -n 1,5p
	}
	# We give overloads one name.
	dotnet "$TRACE_EVENT" hot "$TRACE" |
		awk -F '\t' '{ sub(/\(.*/, "", $1); n[$1] += $2 } END { for (f in n) print f "\t" n[f] }' |
		hottest >theirs
	nettrace-to-tsv --only cpu "$TRACE" | stack-symbolize |
		stack-fold --event ThreadSample --weight count --by function | tail -n +2 | cut -f 1,2 |
		hottest >ours
	assert_equal "$(wc -l <ours)" 5
	diff theirs ours
}

@test "every event of every keyword has a layout that it fits" {
	need dotnet
	DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=all.nettrace \
		DOTNET_EventPipeConfig=$RUNTIME:$EVERY_KEYWORD:5 WORKLOAD_TRUTH=/dev/null \
		dotnet "$WORKLOAD" alloc_mb=6 live_mb=1 threads=2 induce_every=1 loh_pct=20 throw_every=2 \
		lock_every=1 settle_ms=0
	nettrace-to-tsv all.nettrace >events
	(($(cut -f 6 events | sort -u | wc -l) > 70))
	run -0 awk -F '\t' '($6 == "" || $9 ~ /^."hex"/) && !seen[$5, $7, $8]++ { print $5, $7, $8 }' events
	assert_output ''
}

@test "rows come through a FIFO while the process runs" {
	need dotnet
	mkfifo live
	DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=live DOTNET_EventPipeConfig=$RUNTIME:0x1:4 \
		timeout 60 dotnet "$WORKLOAD" alloc_mb=1000000 spin_us=20000 induce_every=5 >/dev/null 3>&- &
	workload=$!
	run -0 timeout 50 grep --max-count 3 GCStart < <(nettrace-to-tsv live 3>&-)
	kill "$workload" # fails if the process has ended
	assert_equal "${#lines[@]}" 3
}
