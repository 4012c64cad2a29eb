# What each preset costs a service whose requests do next to nothing, which is the worst case. The
# figure is the service's own CPU time for a request: the median of RUNS (3) loads of 3 s, in turn.
# shellcheck shell=bash
# shellcheck source=tests/service.bash
source "$ROOT/tests/service.bash"

trap stop_service EXIT
start_service dotnet
load="wrk --threads 1 --connections 16 --duration ${LOAD_SECONDS:-3}s $url/fast"
ticks="awk '{ print \$14 + \$15 }' /proc/$service/stat"
# Starting and ending a trace are left out, as they are paid once.
measured="$ticks; $load | awk '/requests in/ { print \$1 }'; $ticks"

# cost PRESET prints a row with the microseconds for a request.
cost() {
	case $1 in
	none) sh -c "$measured" ;;
	meter) nettrace-record --pid "$service" --meter Scenes --output /dev/null -- sh -c "$measured" ;;
	*) nettrace-record --pid "$service" --trace "$1" --output /dev/null -- sh -c "$measured" ;;
	esac | xargs | awk -v preset="$1" -v hertz="$(getconf CLK_TCK)" \
		'{ print preset "\t" ($3 - $1) / hertz * 1e6 / $2 }'
}

for _ in {1..5}; do $load >/dev/null; done # until the JIT has finished
{
	printf 'preset\tcost\n'
	for ((run = 0; run < ${RUNS:-3}; run++)); do
		for preset in none gc gc-verbose cpu jit exceptions contention requests counters meter \
			threadpool waits requests,waits,cpu,exceptions; do
			cost $preset
		done
	done
} | tsv-stats --by preset median:cost | awk 'NR == 2 { none = $2 } NR > 1 {
	printf "%-46s %8.1f us of CPU for a request | %+6.1f us, %+.0f%%\n", $1, $2, $2 - none,
		100 * ($2 / none - 1) }'
