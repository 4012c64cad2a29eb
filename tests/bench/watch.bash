# Memory while a service's requests are watched under wrk for WATCH_SECONDS (600). It is flat if a
# program's peak at the end is within 1 MB of its peak after the first tenth.
# shellcheck shell=bash
# shellcheck source=tests/service.bash
source "$ROOT/tests/service.bash"

duration=${WATCH_SECONDS:-600}
trap stop_service EXIT
start_service dotnet

rm -f trace events spans
mkfifo trace events spans
nettrace-record --pid "$service" --trace requests,counters --output trace &
watchers=($!)
nettrace-to-tsv --only spans trace >events &
watchers+=($!)
span-filter events >spans &
watchers+=($!)
wc -l <spans >rows &
counter=$!

# load SECONDS NAME keeps wrk's report and then each program's peak, in files of that name.
load() {
	wrk --threads 1 --connections 16 --duration "$1s" "$url/fast" >"$2.wrk"
	for id in "${watchers[@]}" "$service"; do
		awk '/^Name:/ { name = $2 } /^VmHWM:/ { print name, $2 * 1024 / 1e6 }' "/proc/$id/status"
	done >"$2.peaks"
}

await traces_running 1
load $(((duration + 9) / 10)) early
load $((duration * 9 / 10)) late
kill -INT "${watchers[0]}"
for id in "${watchers[@]}" "$counter"; do wait "$id"; done

paste -d ' ' early.peaks late.peaks | awk -v duration="$duration" '{
	printf "%-46s %10s %6.1f MB | %-12s %10s %6.1f MB%s\n", $1 ", after " duration " s", "", $4,
		"a tenth", "", $2, ($1 != "dotnet" && $4 > $2 + 1 ? "  MISSED" : "") }'
awk -v spans=$(($(<rows) - 1)) '/requests in/ { answered += $1 } END {
	printf "%-46s %d, of %d answers that wrk counted%s\n", "spans", spans, answered,
		(spans < answered ? "  MISSED" : "") }' early.wrk late.wrk
