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
for command in "--only gc large.nettrace" large.nettrace everyday.nettrace; do
	same_answer "GC counts" "nettrace-to-tsv $command | $summary | $gc_counts" \
		"$trace_event gc ${command##* }"
done

race "large trace, every event as text" TraceEvent 5 \
	"nettrace-to-tsv large.nettrace" "$trace_event text large.nettrace"
race "large trace, --only gc to gc-summary" TraceEvent 5 \
	"nettrace-to-tsv --only gc large.nettrace | $summary" "$trace_event gc large.nettrace"
race "large trace, every event to gc-summary" TraceEvent 2 \
	"nettrace-to-tsv large.nettrace | $summary" "$trace_event gc large.nettrace"
RUNS=20 race "everyday trace, --only gc to gc-summary" TraceEvent 20 \
	"nettrace-to-tsv --only gc everyday.nettrace | $summary" "$trace_event gc everyday.nettrace"
RUNS=20 race "everyday trace, every event to gc-summary" TraceEvent 20 \
	"nettrace-to-tsv everyday.nettrace | $summary" "$trace_event gc everyday.nettrace"
memory "large trace, any stage to gc-summary" 32 "nettrace-to-tsv large.nettrace | $summary"
scaling "large trace, every event as text" \
	"nettrace-to-tsv tenth.nettrace" "nettrace-to-tsv large.nettrace"
scaling "large trace, --only gc to gc-summary" \
	"nettrace-to-tsv --only gc tenth.nettrace | $summary" \
	"nettrace-to-tsv --only gc large.nettrace | $summary"
