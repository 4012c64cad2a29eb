# nettrace-to-tsv, alone and on the way to gc-summary, against Microsoft's TraceEvent.
# shellcheck shell=bash

workload=$("$ROOT/tests/dotnet/build" workload)
trace_event="dotnet $("$ROOT/tests/dotnet/build" trace-event)"

# record MEGABYTES prints a command that writes a verbose GC trace of a run that allocates so much.
# The nursery is fixed at 4 MiB, so the trace has about a thousandth of that size on any machine.
record() {
	echo "DOTNET_EnableEventPipe=1 DOTNET_EventPipeOutputPath=recording \
		DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:0x1:5 \
		DOTNET_GCgen0size=400000 DOTNET_GCGen0MaxBudget=400000 \
		dotnet $workload alloc_mb=$1 live_mb=2 survive_pct=1 threads=2 loh_pct=2 >/dev/null &&
		cat recording && rm recording"
}

input large.nettrace "$(record 235000)"
input tenth.nettrace "$(record 23500)"
input everyday.nettrace "$(record 1380)"

summary="gc-filter | gc-summary"
gc_counts="tsv-where --columns gc_count,gen0_count,gen1_count,gen2_count | tail -n 1"

# TraceEvent gives the events inside GCDynamicEvent other ids, so the comparison leaves ids out.
same_answer "each event's thread" \
	"nettrace-to-tsv tenth.nettrace | grep -v perfpipe | tail -n +2 | cut -f 2,3,5 | sort | uniq -c" \
	"$trace_event text tenth.nettrace | cut -f 2,3,4 | sort | uniq -c"
same_answer "number of events" \
	"nettrace-to-tsv large.nettrace | tail -n +2 | grep -c -v perfpipe" \
	"$trace_event text large.nettrace | wc -l"
for command in "gc-filter large.nettrace" "nettrace-to-tsv large.nettrace | gc-filter" \
	"gc-filter everyday.nettrace"; do
	same_answer "GC counts" "$command | gc-summary | $gc_counts" \
		"$trace_event gc $(grep -o '[a-z]*\.nettrace' <<<"$command")"
done

# As many bytes as the events of the large trace, which cost nothing to make.
event_bytes=$(nettrace-to-tsv large.nettrace | wc -c)
pipe_events="dd if=/dev/zero bs=128K count=$((event_bytes >> 17)) status=none | dd of=/dev/null bs=128K status=none"

race "large trace, every event as text" TraceEvent 5 \
	"nettrace-to-tsv large.nettrace" "$trace_event text large.nettrace"
race "large trace, gc-filter to gc-summary" TraceEvent 12 \
	"gc-filter large.nettrace | gc-summary" "$trace_event gc large.nettrace"
limit "large trace, reading it" "dd if=large.nettrace of=/dev/null bs=128K status=none"
race "large trace, every event to gc-summary" TraceEvent 4 \
	"nettrace-to-tsv large.nettrace | $summary" "$trace_event gc large.nettrace"
limit "large trace, piping its events" "$pipe_events"
RUNS=20 race "everyday trace, gc-filter to gc-summary" TraceEvent 45 \
	"gc-filter everyday.nettrace | gc-summary" "$trace_event gc everyday.nettrace"
RUNS=20 limit "everyday trace, piping it" "cat everyday.nettrace | cat >/dev/null"
memory "large trace, any stage to gc-summary" 32 "nettrace-to-tsv large.nettrace | $summary"
scaling "large trace, every event as text" \
	"nettrace-to-tsv tenth.nettrace" "nettrace-to-tsv large.nettrace"
scaling "large trace, gc-filter to gc-summary" \
	"gc-filter tenth.nettrace | gc-summary" "gc-filter large.nettrace | gc-summary"
