# shellcheck disable=SC2154  # bats sets $stderr
load ../helpers

# series VALUE... writes one case with a commit for each value, from c1. 4x10 is four times 10.
series() {
	printf '%s\n' "$@" | awk -F x -v metric="${METRIC:-wall_s}" '
		BEGIN { print "name\tcommit\tstatus\tmessage\t" metric }
		{
			for (i = 0; i < (NF > 1 ? $1 : 1); i++)
				print "a\tc" ++commit "\t" ($NF == "crash" ? "fail\tit crashed\t999" : "pass\t\t" $NF)
		}'
}

changes() {
	run --separate-stderr tsv-changes --along commit "$@"
}

@test "tsv-changes fails a recent step, and names the commits around it" {
	changes <(series 20x10 4x12)
	assert_failure 1
	assert_table 'name|metric|commit|status|message|verdict|before|after|pct|last_before|first_after|note|traits|confirmed|past' \
		'a|wall_s|c21|fail|up 20% from 10 s to 12 s|regression|10|12|20|c20|c21||||'
}

@test "tsv-changes takes a spike, or a step within the threshold, for no change" {
	for values in '10x10 50 10x10' '50 20x10' '50 50 20x10' '20x10 50' '10x10 50 50 10x10' '10x10 10x10.5'; do
		# shellcheck disable=SC2086
		changes <(series $values)
		assert_success
		assert_cells 'commit status verdict' '|pass|same'
	done
	changes <(series 20x10 50)
	assert_cells note 'the last commit, at 50 s, is off the level, but a step takes 3 or more'
}

@test "tsv-changes needs three commits at a level, however long the history" {
	for length in 3 3000; do
		changes <(series ${length}x10 3x12)
		assert_cells 'commit status' "c$((length + 1))|fail"
	done
}

@test "tsv-changes passes a step that is old or undone" {
	changes <(series 20x10 10x12)
	assert_cells status fail
	changes <(series 20x10 11x12)
	assert_success
	assert_cells 'status verdict note past' 'pass|regression|not recent|yes'
	changes --recent 11 <(series 20x10 11x12)
	assert_cells status fail
	changes <(series 20x10 6x12 3x10)
	assert_cells 'commit status verdict note' 'c21|pass|regression|since undone' 'c27|pass|improvement|'
	changes <(series 20x10 7x12 2x10)
	assert_success
	changes <(series 20x10 7x12 10)
	assert_failure 1
	changes <(series 20x10 6x15 3x12)
	assert_cells 'commit status' 'c21|fail' 'c27|pass'
}

@test "tsv-changes reports a drift, and small steps that add up" {
	# shellcheck disable=SC2046
	changes <(series 30x100 $(seq 100.2 0.2 108))
	assert_failure 1
	assert_cells 'commit last_before note' 'c70|c30|a drift, not a step'
	assert_regex "$(cells pct)" '^(7\.9|8)'
	changes <(series 20x100 20x103 20x106)
	assert_cells 'commit before after last_before' 'c41|100|106|c20'
	# shellcheck disable=SC2046
	changes <(series $(seq 100 0.05 104))
	assert_cells verdict same
}

@test "tsv-changes goes on through zeros and values below zero" {
	changes <(METRIC=allocated_bytes series 10x0 5x24 10x0)
	assert_cells 'commit verdict pct' 'c11|regression|' 'c16|improvement|-100'
	changes <(series 10x3 5x0)
	assert_cells 'status verdict' 'fail|suspect'
	for zeros in 0 2x0 15x0; do
		changes <(series 20x3 $zeros)
		assert_cells 'commit status verdict' 'c21|fail|suspect'
	done
	changes <(series 20x3 2x0 3)
	assert_success
	changes <(series 10x0)
	assert_cells verdict same
	changes <(series 10x-4 5x-2)
	assert_cells 'verdict pct' 'regression|50'
}

@test "tsv-changes follows the direction, threshold and floor of a metric" {
	changes <(METRIC=requests_per_s series 10x100 5x80)
	assert_cells verdict regression
	changes --higher wall <(series 10x100 5x120)
	assert_cells 'verdict traits' 'improvement|wall_s=higher'
	changes --threshold 25% <(series 10x100 5x120)
	assert_cells verdict same
	changes --threshold 1% <(series 10x100 5x102)
	assert_cells verdict regression
	changes <(series 10x100 5x120 | sed '1s/$/\ttraits/; 1!s/$/\twall_s=20/')
	assert_cells verdict same
	changes --floor 30 <(series 10x100 5x120)
	assert_cells verdict same
}

@test "tsv-changes takes no measurement from a failed run" {
	changes <(series 10x10 4xcrash 10x10)
	assert_cells 'verdict note' 'same|runs failed in 4 commits, last in c14 (it crashed)'
	changes <(series 10x10 2xcrash 4x12)
	assert_cells 'commit last_before' 'c13|c10'
	changes <(series 10x10 15xcrash)
	assert_cells 'status verdict note' 'fail|failed|no run passed in its last 15 commits, up to c25 (it crashed)'
	changes --fail-on regression <(series 10x10 crash)
	assert_cells 'status verdict note' 'fail|failed|a run failed in c11 (it crashed)'
	changes <(series 9xcrash)
	assert_cells 'status verdict' 'fail|failed'
}

@test "tsv-changes counts the rows of one process as one sample" {
	awk 'BEGIN {
		print "commit\titeration\tsample\twall_s"
		for (commit = 0; commit < 8; commit++)
			for (row = 0; row < 9; row++)
				print commit "\t" (row % 4 == 1 ? row : 0) "\t" row "\t" (row % 4 == 1 ? 10 : 50)
	}' >runs.tsv
	changes runs.tsv
	assert_cells 'verdict before' 'same|10'
}

@test "tsv-changes orders commits by all cases, which may come, go and skip" {
	{
		series 30x10 4x12 | sed '2,21d; s/^a/new/'
		series 14x10 4x12 | sed '1d; s/^a/gone/'
		series 34x10 | sed '1d; 5~3d'
	} >cases.tsv
	changes cases.tsv
	assert_cells 'name commit status note' 'new|c31|fail|' 'gone|c15|pass|not recent' 'gone||fail|last measured in c18' 'a||pass|'
}

@test "tsv-changes reads comparisons as ratios to their base" {
	for commit in {1..9}; do
		speed=$((commit > 3 ? 300 : 100))
		tsv-diff --no-fail <(table 'name|wall_s' "a|$speed") <(table 'name|wall_s' "a|$((speed * (commit > 6 ? 12 : 10) / 10))") |
			sed "1s/^/commit\t/; 1!s/^/c$commit\t/" >"$commit.tsv"
	done
	changes ./?.tsv
	assert_failure 1
	assert_cells 'name metric commit before after traits' 'a|wall_s|c7|1|1.2|wall_s=count'
	changes --metrics cpu_s ./?.tsv
	assert_trouble '--metrics: "cpu_s" was never measured'
}

@test "tsv-changes sees a comparison rise from a base of zero" {
	changes <(table 'commit|metric|status|message|verdict|base|cand|pct' {1..5}'|allocs|pass||same|0|0|' {6..8}'|allocs|fail||regression|0|24|')
	assert_cells 'commit status after' '6|fail|2'
}

@test "tsv-changes calls a short history new" {
	changes <(series 5x10)
	assert_cells 'status verdict note' 'skip|new|too short a history: 5 commits, and it takes 6'
	changes <(series 12x10 | sed '1s/^/date\t/; 1!s/^a\t\(c[0-9]*\)/day-\1\t&/')
	assert_output --partial 'if a label changes with each commit, use --key'
}

@test "tsv-changes compares nothing across a change of unit" {
	changes <(series 8x1) <(METRIC=wall_ms series 16x1000 | sed 2,9d)
	assert_cells 'metric verdict' 'wall_s|missing' 'wall_ms|same'
	changes <(METRIC=weight series 8x1 8x1000 | sed '1s/$/\ttraits/; 2,9s/$/\tweight=ms/; 10,$s/$/\tweight=ns/')
	assert_cells 'verdict note' 'unchecked|the unit changes, so nothing is compared with what came before c9'
	changes <(METRIC=weight series 8x1 8x1000 | sed '1s/^/unit\t/; 2,9s/^/ms\t/; 10,$s/^/us\t/')
	assert_cells verdict unchecked
	changes <(METRIC=weight series 16x1 | sed '1s/$/\ttraits/; 2,9s/$/\t/; 10,$s/$/\tweight=ns/')
	assert_cells 'verdict traits' 'same|weight=ns'
}

@test "tsv-changes names the cause of bad input" {
	series 9x10 >good.tsv
	run --separate-stderr tsv-changes good.tsv
	assert_trouble 'give --along COLUMN'
	run --separate-stderr tsv-changes --along sha good.tsv
	assert_trouble 'no column "sha"'
	changes <(sed 's/c8//' good.tsv)
	assert_trouble ':9: commit: "" gives the row no place in history'
	changes <(series 9x10 1,5)
	assert_trouble ':11: wall_s: "1,5" is not a number'
	changes <(head -n 1 good.tsv)
	assert_trouble 'has no rows'
	changes <(series 9x)
	assert_trouble 'nothing to follow'
	changes --higher speed good.tsv
	assert_trouble 'matches no column'
	changes <(zstd -c good.tsv | head -c -5)
	assert_trouble 'cut short'
	changes <(head -c -6 good.tsv)
	assert_trouble 'the row has 3 cells'
	changes <(head -c -2 good.tsv)
	assert_stderr_has ':10: the last row has no line end, so the file may be cut short'
}

@test "tsv-changes writes rows that the emitters report" {
	series 20x10 4x12 | tsv-changes --no-fail --along commit >changes.tsv
	run -1 junit-emit changes.tsv
	assert_output --partial 'up 20% from 10 s to 12 s'
	run -1 markdown-emit changes.tsv
	assert_output --partial '+20%'
}

# The last bar, with neighbours that share their luck, is met only with the test of ranks.
@test "tsv-changes places steps in recorded noise, and finds few false ones" {
	zstd -dc "$DATA/noise/alt.tsv.zst" >noise.tsv
	for bar in '0 0 3' '0.1 95 3' '0.2 98 3' '0 0 3 1' '0.1 80 12 1'; do
		read -r step least most together <<<"$bar"
		read -r found false_steps < <(
			awk -v cases=300 -v commits=100 -v step="$step" -v together="$together" -v seed=1 \
				-f "$ROOT/tests/bench/histories.awk" noise.tsv |
				tsv-changes --no-fail --along commit | cut -f 1,3 |
				awk -v cases=300 -v step="$step" -f "$ROOT/tests/bench/score-changes.awk"
		)
		((${found%.*} >= least && ${false_steps%.*} < most)) || fail "step $step: $found% found, $false_steps% false"
	done
}

@test "tsv-changes notices cases pooled because their key is a number" {
	{
		table 'commit|size|iteration|time_ns'
		for commit in {1..12}; do
			table "c$commit|10|"{1,2}"|$((commit > 8 ? 450 : 50))" "c$commit|"{1000,9000}"|"{1,2}"|9000"
		done
	} >sizes.tsv
	cut -f 1,2,4 sizes.tsv >no-runs.tsv
	for file in sizes.tsv no-runs.tsv; do
		changes --metrics time_ns "$file"
		assert_cells 'status verdict' 'fail|unchecked'
		assert_output --partial 'rows that differ in size were pooled'
	done
	changes --key size sizes.tsv
	assert_cells 'size verdict' '10|regression' '1000|same' '9000|same'
	changes --metrics time_ns <(table 'commit|iteration|hits|time_ns' c{1..8}'|'{'1|10','2|90'}'|5')
	assert_cells verdict same
}

@test "tsv-changes warns of build numbers or dates that do not ascend" {
	changes <(table 'commit|wall_s' {1,10,11,2,3,4}'|5')
	assert_stderr_has 'commit "2" comes after "11"'
	changes <(table 'commit|wall_s' 2024-03-{12..05}'|5')
	assert_stderr_has 'commit "2024-03-11" comes after "2024-03-12"'
	for commits in "$(seq 12)" "$(seq -w 105)" "$(seq -f 2024-03-%02g 12)" '9123 1234 5a67 2 3 4'; do
		# shellcheck disable=SC2086
		changes <(table 'commit|wall_s' && printf '%s\t5\n' $commits)
		assert_equal "$stderr" ''
	done
}

@test "tsv-changes adds a rerun to its commit, wherever its rows come" {
	for again in c1 c4 c12; do
		changes <(series 12x10 5x13 | sed "15a a\t$again\tpass\t\t10")
		assert_cells 'commit last_before status' 'c13|c12|fail'
		assert_stderr_has "commit \"$again\" appears in two places"
	done
	changes <(series 12x10 5x13 && table 'a|c13|pass||'{10,10})
	assert_cells commit c14
}

@test "tsv-changes takes the direction of a rate from a column of units" {
	for unit in ops/s 'MB / sec' 'requests per second' Hz; do
		changes <(METRIC=value series 12x100 4x50 | sed "1s|^|unit\t|; 1!s|^|$unit\t|")
		assert_cells 'status verdict' 'fail|regression'
	done
	for unit in ns/op s B/op; do
		changes <(METRIC=value series 12x100 4x50 | sed "1s|^|unit\t|; 1!s|^|$unit\t|")
		assert_cells 'status verdict' 'pass|improvement'
	done
}

@test "tsv-changes judges a weekly case by its own commits" {
	weekly() {
		series "${1}x5" | sed 's/^a/daily/'
		series 63x10 21x15 | sed -n '8~7p'
	}
	changes <(weekly 90)
	assert_cells 'name commit status' 'daily||pass' 'a|c70|fail'
	changes <(weekly 98)
	assert_cells verdict same regression
	changes <(weekly 99)
	assert_cells 'status verdict' 'pass|same' 'pass|regression' 'fail|missing'
}

@test "tsv-changes gives a range that holds both of two close steps" {
	for values in '2x130 4x150' '110 5x150' '200 5x150' '140 5x150'; do
		# shellcheck disable=SC2086
		changes <(series 20x100 $values)
		assert_cells last_before c20
		assert_regex "$(cells first_after)" '^c2[2-4]$'
	done
}

@test "tsv-changes waits for more commits where spikes are common" {
	# shellcheck disable=SC2046
	changes <(series $(printf '5x10 13 %.0s' {1..8}) 5x10 4x13)
	assert_success
	# shellcheck disable=SC2046
	changes <(series $(printf '5x10 13 %.0s' {1..8}) 5x10 5x13)
	assert_cells 'commit status' 'c54|fail'
}

@test "tsv-changes fails one row for a commit that moves many cases, and names a new machine" {
	series 12x10 4x12 | awk -v OFS='\t' -F '\t' '
		NR == 1 { print $0, "machine"; next }
		{ for (i = 1; i <= 5; i++) print "b" i, $2, $3, $4, $5 + (i == 3 && $5 > 10), ($5 > 10 ? "slow" : "fast") }' >many.tsv
	echo '{}' >suite.yaml
	changes --suite suite.yaml many.tsv
	assert_cells status skip skip fail skip skip
	assert_output --partial "one of 5 series that moved at c13; the machine changed there, from fast to slow; if it is intended, add to the suite: accept: ['c13']"
	echo "accept: ['c13']" >suite.yaml
	changes --suite suite.yaml many.tsv
	assert_success
	changes <(grep -v ^b5 many.tsv)
	assert_cells status fail fail fail fail
}

@test "tsv-changes passes what the suite accepts with the line from its message, and nothing else" {
	{ series 20x10 4x12 | sed "s/^a/it's/" && series 9x10 | sed '1d; s/^a/gone/'; } >history.tsv
	echo '{}' >suite.yaml
	changes --suite suite.yaml history.tsv
	assert_equal "$(cells note | grep -o 'accept: .*')" $'accept: [\'it\'\'s@c21\']\naccept: [\'gone\']'
	echo "accept: ['it''s@c21', 'gone']" >suite.yaml
	changes --suite suite.yaml history.tsv
	assert_cells 'status note' 'pass|accepted in the suite' 'pass|last measured in c9; accepted in the suite'
	echo "accept: [it's@c20, it's@c22, it's, it@c21, gone@c9]" >suite.yaml
	changes --suite suite.yaml history.tsv
	assert_cells status fail fail
	assert_stderr_has 'accept: "it@c21" matches no change'
	echo 'accept: [a, c9, a@c9]' >suite.yaml
	changes --suite suite.yaml <(series 8x10 crash)
	assert_failure 1
}

@test "tsv-changes joins a renamed case to its old name" {
	series 20x10 4x20 | sed '12,21s/^a/b/; 22,$s/^a/c/' >history.tsv
	echo 'renamed: {a: b, b: c}' >suite.yaml
	changes --suite suite.yaml history.tsv
	assert_cells 'name commit verdict' 'c|c21|regression'
	echo 'renamed: {a: b, b: a}' >suite.yaml
	changes --suite suite.yaml history.tsv
	assert_trouble 'suite.yaml:1: b: the names go round in a circle'
}

# tracked COMMIT:BASE:VALUE_OF_BASE:PCT[:VERDICT]... writes rows as perfpipe-track stores them.
# With a verdict, the row is the gate's check of a change.
tracked() {
	table 'commit|name|metric|status|message|verdict|base|pct|base_commit|confirms'
	printf '%s\n' "$@" | awk -F : -v OFS='\t' '{ print "c" $1, "a", "wall_s", "pass", "", $5 ? $5 : "same", $3, $4, "c" $2, $5 ? "yes" : "" }'
}

@test "tsv-changes joins bases without a step, and gives levels in the first one's terms" {
	changes <(tracked {1..5}:1:10:0 {6..20}:1:33:50 {20..30}:20:70:0)
	assert_cells 'commit before after status' 'c6|10|15|pass'
	changes <(tracked {1..9}:1:10:0 10:1:10:2 {10..20}:10:70:0 {21..24}:10:70:20)
	assert_cells 'commit before after confirmed' 'c21|10|12|no'
	changes <(tracked {1..9}:1:10:0 {10..12}:10:70:0)
	assert_cells 'verdict note' 'same|no change can be seen where the base moved, at c10'
}

@test "tsv-changes takes the gate's word on a change, even in the newest commit" {
	changes <(tracked {1..9}:1:10:0 10:1:10:30)
	assert_cells 'status verdict last_before first_after confirmed' 'skip|inconclusive|c9|c10|no'
	changes <(tracked {1..9}:1:10:0 10:1:10:30 10:9:10:25:regression)
	assert_cells 'status verdict pct confirmed' 'fail|regression|25|yes'
	changes <(tracked {1..9}:1:10:0 10:1:10:30 10:9:10:25:regression 11:1:10:0)
	assert_success
	changes <(tracked {1..9}:1:10:0 10:1:10:30 10:9:10:0:same)
	assert_cells 'commit verdict' '|same'
	changes <(tracked {1..9}:1:10:0 {10..14}:1:10:30 10:9:10:0:same)
	assert_cells 'commit status verdict' 'c10|pass|same'
	changes <(tracked {1..9}:1:10:0 {10..14}:1:10:30 9:8:10:0:same 10:9:10:9:inconclusive)
	assert_cells 'commit status confirmed' 'c10|fail|no'
}

@test "tsv-changes sees the stalls that the gate has proven, and a case that it did not reach" {
	gated() {
		table 'commit|metric|status|message|verdict|base|cand|pct|margin_pct|pairs|base_commit' \
			c{1..6}'|wall_s|pass||same|1|1|0|5|1:1|c1' "$@"
	}
	changes <(gated c{7..9}'|wall_s|fail||regression|1|1|0|5|1:1 1:1 1:4|c1')
	assert_cells 'commit status pct' 'c7|fail|100'
	changes <(gated 'c7|wall_s|fail|the budget ran out|inconclusive||||||c1')
	assert_cells 'status verdict note' 'fail|missing|a run failed in c7 (the budget ran out)'
}

@test "tsv-changes and the page of a history give one verdict" {
	for values in '20x10 4x12' '20x10 14x12' '20x10 2xcrash' '20x10 0' '20x10 2x15' 3x10; do
		# shellcheck disable=SC2086
		series $values >history.tsv
		changes history.tsv
		run "-$status" html-emit --along commit history.tsv
		assert_equal "$(grep -o 'id="verdict"[^/]*/b>[^<]*' <<<"$output")" \
			"$(tsv-changes --along commit history.tsv | html-emit | grep -o 'id="verdict"[^/]*/b>[^<]*')"
	done
}

@test "the comment and the summary of a history only count its past changes, if they are many" {
	# shellcheck disable=SC2046
	series $(printf '12x10 12x20 %.0s' {1..6}) 12x10 3x30 | sed "s/\tc157\t/\t$(printf 'ab%.0s' {1..20})\t/" |
		tsv-changes --no-fail --along commit >changes.tsv
	for emitter in summary-emit markdown-emit; do
		run -1 $emitter changes.tsv
		assert_output --partial 'Failed: 1 regression, 12 past changes'
		assert_output --regexp '[^b]abababababab[^a]'
		refute_output --partial c13
	done
}

@test "tsv-changes does not take the fall of what may be a rate for an improvement" {
	METRIC=throughput series 20x100 4x50 >history.tsv
	changes history.tsv
	assert_cells 'commit verdict status' 'c21|suspect|fail'
	changes --lower throughput history.tsv
	assert_cells 'commit verdict status' 'c21|improvement|pass'
	changes <(tracked {1..9}:1:10:0 10:1:10:-50 | sed s/wall_s/rps/)
	assert_cells 'commit verdict status' 'c10|suspect|fail'
}
