# job-gate live on the total GC pause of a .NET workload. The candidate allocates the same, but more
# of it survives, which makes the pauses about 15% longer.
# A quarter as many tries compare the workload with itself. About 6 minutes.
# shellcheck source=tests/gate/tries.bash
source "$ROOT/tests/gate/tries.bash"

workload="dotnet $("$ROOT/tests/dotnet/build" workload) alloc_mb=200 live_mb=8 settle_ms=0"

# A small nursery gives many GCs in a short run, whatever the processor's cache.
export DOTNET_GCgen0size=400000 DOTNET_GCGen0MaxBudget=400000

try_survival() {
	try_gate "$1" --metrics pause_total_ms \
		< <(job-matrix --set trace=gc --variant "base=$workload survive_pct=10" --variant "cand=$workload survive_pct=$2")
	printf '%s\t%s\n' "$1" "$(cell pct <gate.tsv)" >>changes.tsv
}

printf 'tried\tpct\n' >changes.tsv
start_tries
for try in $(seq "${TRIES:-20}"); do
	try_survival 'longer pauses' 12
	((try % 4)) || try_survival unchanged 10
done
report_tries
tsv-stats --by tried median:pct changes.tsv | tsv-table
