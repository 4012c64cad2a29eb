# What the gate's benchmarks share. TRIES sets how often each thing is tried.

# Builds ./work. Its kinds take turns, so that no figure rests on one sort of noise.
build_work() {
	"${CC:-cc}" -O2 -o work "$ROOT/tests/gate/work.c"
}

kind_for() {
	local kinds=(cpu mem sys)
	echo "${kinds[$1 % 3]}"
}

# Starts tries.tsv, whose rows are: what was tried, the outcome, its rounds and its seconds.
start_tries() {
	printf 'tried\toutcome\trounds\ttook_s\n' >tries.tsv
}

# note_try TRIED OUTCOME ROUNDS STARTED, where the last is an $EPOCHREALTIME.
note_try() {
	awk -v OFS='\t' -v now="$EPOCHREALTIME" 'BEGIN { print ARGV[1], ARGV[2], ARGV[3], now - ARGV[4] }' "$@" |
		tee -a tries.tsv >&2
}

# cell NAME prints that cell of the first row on standard input.
cell() {
	awk -F '\t' -v name="$1" 'NR == 1 { while ($++place != name && place <= NF); } NR == 2 { print $place }'
}

# try_gate TRIED ARGUMENT... runs job-gate, and notes its verdict.
try_gate() {
	local started=$EPOCHREALTIME
	job-gate --no-fail "${@:2}" >gate.tsv
	note_try "$1" "$(cell verdict <gate.tsv)" "$(cell rounds <gate.tsv)" "$started"
}

report_tries() {
	tsv-stats --by tried,outcome count median:rounds mean:took_s tries.tsv | tsv-sort tried,outcome | tsv-table
}
