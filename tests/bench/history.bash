# tsv-changes on histories drawn from recorded noise: how well it places steps, and how its time
# grows. If `otava` (Apache Otava) is installed, it gets each commit's median of the same series.

# histories CASES COMMITS STEP [RECORDING [neighbours]]
histories() {
	zstd -dc "$ROOT/tests/data/noise/${4:-alt}.tsv.zst" |
		mawk -v cases="$1" -v commits="$2" -v step="$3" -v together="${5:+1}" -v seed=7 \
			-f "$ROOT/tests/bench/histories.awk"
}

our_changes() {
	tsv-changes --no-fail --along commit "$1.tsv" | cut -f 1,3
}

# Each case is a metric of one test, so that Otava starts only once.
prepare_otava() {
	tsv-stats --by commit,benchmark median:wall_s "$1.tsv" | tsv-sort commit | mawk -F '\t' -v name="$1" '
		NR > 1 {
			if ($1 == 0)
				names = names "," $2
			rows[$1] = rows[$1] "," $3
		}
		END {
			print "time" names >name ".csv"
			for (i = 0; i in rows; i++)
				printf "%d-01-01 00:00:00%s\n", 1971 + i, rows[i] >name ".csv"
			printf "tests:\n  all: {type: csv, file: %s.csv, time_column: time, metrics: [%s]}\n",
				name, substr(names, 2) >name ".yaml"
		}'
}

# It is told the same threshold.
otava_changes() {
	otava analyze --config-file "$1.yaml" --output json --magnitude 0.05 --since 1970-01-02 \
		--until 2100-01-01 all 2>otava.log | jq -r '.all[].changes[] | [.metric, .index] | @tsv'
}

export -f histories our_changes otava_changes

# accuracy WORK CASES STEP FINDER NAME
accuracy() {
	local found false_steps
	"$4" "$5" >changes.tsv
	read -r found false_steps < <(mawk -v cases="$2" -v step="$3" -f "$ROOT/tests/bench/score-changes.awk" changes.tsv)
	printf '%-46s %5s%% placed within 2 commits, %4s%% with a false step\n' "$1" "$found" "$false_steps"
}

# Wall times are noisier on a shared core, and samples that were neighbours share their luck.
for noise in alt samecore 'alt neighbours'; do
	for step in 0 0.1 0.2; do
		name=${noise/ /-}-$step
		input "$name.tsv" "histories 1500 100 $step $noise"
		accuracy "1,500 series, $noise, step $step" 1500 "$step" our_changes "$name"
	done
done

input long.tsv 'histories 1000 2000 0.1'
input few-cases.tsv 'histories 100 2000 0.1'
input few-commits.tsv 'histories 1000 200 0.1'
RUNS=3 scaling 'tsv-changes, 1,000 x 2,000: by cases' 'our_changes few-cases' 'our_changes long'
RUNS=3 scaling 'tsv-changes, 1,000 x 2,000: by commits' 'our_changes few-commits' 'our_changes long'

# A stored history: each commit is a file of the gate's rows, as perfpipe-track writes them.
stored_history() {
	git init -q -b main store
	mawk -v commits="$1" 'BEGIN {
		for (i = 1; i <= commits; i++)
			printf "commit refs/heads/main\ncommitter bench <> %d +0000\ndata 0\n", 1700000000 + i
	}' | git -C store fast-import --quiet
	git -C store log --reverse --format='%ct %H' | mawk -v cases="$2" -f "$ROOT/tests/bench/stored.awk" |
		git -C store fast-import --quiet
}

[[ -d store ]] || stored_history 10000 500
/usr/bin/time --format '%e %M' --output track.txt env -C store perfpipe-track --no-measure --no-fail >/dev/null
awk '{ printf "%-46s %8.1f s %6.1f MB | limits 30 s and 1000 MB%s\n", "10,000 commits of 500 cases, judged and drawn",
	$1, $2 * 1024 / 1e6, ($1 > 30 || $2 * 1024 > 1e9 ? "  MISSED" : "") }' track.txt

if command -v otava >/dev/null; then
	for step in 0 0.1 0.2; do
		input "both-$step.tsv" "histories 300 100 $step"
		prepare_otava "both-$step"
		accuracy "300 series, step $step, tsv-changes" 300 "$step" our_changes "both-$step"
		accuracy "300 series, step $step, Otava" 300 "$step" otava_changes "both-$step"
	done
	RUNS=1 race 'changes in 300 series of 100 commits' Otava 20 'our_changes both-0.1' 'otava_changes both-0.1'
else
	echo 'otava is not installed, so tsv-changes races no peer'
fi
