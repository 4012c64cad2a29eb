# A live heap of HEAP_OBJECTS (5,000,000) objects, summarised by type, against dotnet-gcdump.
# shellcheck shell=bash
# shellcheck source=tests/service.bash
source "$ROOT/tests/service.bash"

gcdump=$("$ROOT/tests/dotnet/tool" dotnet-gcdump 10.0.750501)
objects=${HEAP_OBJECTS:-5000000}
trap stop_service EXIT
start_service dotnet
snapshot="nettrace-record --pid $service --trace heap"
report="$gcdump report --process-id $service"

get "chain/$((objects / 10))"
script "$snapshot --output tenth.nettrace"
get "chain/$((objects * 88 / 100))" "leak/$((objects / 100))"

same_answer "objects of the two largest types" \
	"$snapshot | heap-filter | awk '\$1 ~ /^(Link|LeakedSession)\$/ { print \$1, \$2 }' | sort" \
	"$report | tr -d , | awk '\$3 ~ /^(Link|LeakedSession)\$/ { print \$3, \$2 }' | sort"
RUNS=${RUNS:-3} race "a heap of $objects objects, by type" dotnet-gcdump 3 \
	"$snapshot | heap-filter" "$report"
script "$snapshot --output heap.nettrace"
RUNS=3 scaling "the roots of one type" "heap-filter --roots Link tenth.nettrace" \
	"heap-filter --roots Link heap.nettrace"
gc-filter heap.nettrace | tsv-stats max:pause_ms |
	awk 'NR == 2 { printf "%-46s %8.4f s\n", "the pause of the service", $1 / 1000 }'
rm heap.nettrace tenth.nettrace
