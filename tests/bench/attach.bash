# How soon a running service is being traced, against Microsoft's dotnet-trace.
# shellcheck shell=bash
# shellcheck source=tests/service.bash
source "$ROOT/tests/service.bash"

dotnet_trace=$("$ROOT/tests/dotnet/tool" dotnet-trace 10.0.750501)
sampler=Microsoft-DotNETCore-SampleProfiler
trap stop_service EXIT
start_service dotnet

# first_event COMMAND... prints the median seconds from its start to the first event in `trace`, by
# the trace's own clock, so that no tool's buffering counts.
first_event() {
	local launched
	for ((run = 0; run < ${RUNS:-9}; run++)); do
		launched=$EPOCHREALTIME
		"$@" >/dev/null </dev/null
		nettrace-to-tsv --provider $sampler trace >events
		echo "$launched $(date +%s.%N --date "$(sed -n 2p events | cut -f 9 | jq -r .start_time)")" \
			"$(awk 'NR == 3 { print $1 }' events)"
	done | awk 'BEGIN { print "s" } { print $2 + $3 / 1000 - $1 }' | tsv-stats median:s | tail -n 1
}

ours=(nettrace-record --pid "$service" --trace "$sampler" --duration 0.1 --output trace)
theirs=("$dotnet_trace" collect --process-id "$service" --providers "$sampler" --duration 00:00:01
	--output trace)
"${ours[@]}"
awk '{ printf "%-46s %8.4f s %6.1f MB | %-12s %8.4f s %6.1f MB | %6.2fx, bar 10x%s\n",
	"attach to the first event", $1, $2, "dotnet-trace", $3, $4, $3 / $1, ($3 / $1 < 10 ? "  MISSED" : "") }' \
	<<<"$(first_event "${ours[@]}") $(megabytes "${ours[*]}") \
	$(first_event "${theirs[@]}") $(megabytes "${theirs[*]} </dev/null")"
memory "recording" 8 "${ours[*]}"
