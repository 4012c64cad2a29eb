# job-gate live on wall time, beside two rules that get the same running time. About 4 minutes.
#
# hyperfine runs one command and then the other, and prints their ratio with an error. It is taken to
# say "slower" if the ratio is above 1 by more than that. benchstat's rule is a Mann-Whitney test at
# p < 0.05, here on runs that take turns, as its manual advises. Neither can prove "same".
# shellcheck source=tests/gate/tries.bash
source "$ROOT/tests/gate/tries.bash"

try_hyperfine() {
	local started=$EPOCHREALTIME outcome
	hyperfine --shell none --style none --runs "$2" --export-json times.json "$3" "$4" 2>/dev/null
	outcome=$(jq -r '.results | (.[1].mean / .[0].mean) as $ratio
		| ($ratio * (map(.stddev / .mean | . * .) | add | sqrt)) as $error
		| if $ratio - $error > 1 then "slower" else "nothing" end' times.json)
	note_try "$1" "$outcome" "$2" "$started"
}

try_benchstat() {
	local started=$EPOCHREALTIME outcome
	job-matrix --iterations "$2" --variant "base=$3" --variant "cand=$4" | launch-with-timeout --quiet 1m >runs.tsv
	outcome=$(tsv-diff --no-fail --by variant --metrics wall_s --threshold 0 runs.tsv | cell verdict)
	case $outcome in
	regression) outcome=slower ;;
	improvement) outcome=faster ;;
	*) outcome=nothing ;;
	esac
	note_try "$1" "$outcome" "$2" "$started"
}

build_work
start_tries
for change in 0 10 15; do
	for try in $(seq "${TRIES:-9}"); do
		work="./work $(kind_for "$try")"
		try_gate "+$change% job-gate" "$work 100" "$work $((100 + change))"
	done
	# The peers get the mean of the gate's rounds, as a fixed number cannot follow each try's noise.
	runs=$(tsv-where "tried=+$change% job-gate" tries.tsv | tsv-stats mean:rounds | awk 'END { printf "%.0f", $1 }')
	for try in $(seq "${TRIES:-9}"); do
		work="./work $(kind_for "$try")"
		try_hyperfine "+$change% hyperfine" "$runs" "$work 100" "$work $((100 + change))"
		try_benchstat "+$change% benchstat's rule" "$runs" "$work 100" "$work $((100 + change))"
	done
done
report_tries
