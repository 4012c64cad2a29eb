load ../helpers

HEADER='Context,Base result,Diff result,MinOpts,Has diff,Base size,Diff size,Base PerfScore,Diff PerfScore'

# tpdiff COLLECTION compares a pair of summaries by upstream's rule.
tpdiff() {
	pipeline "superpmi-to-tsv '$DATA'/superpmi/$1_*.csv |
		tsv-diff --by variant --metric '^instructions\$' --threshold 0.005%"
}

@test "superpmi-to-tsv sums only the contexts that both JITs compiled" {
	printf '%s\n' "$HEADER" 1,Success,Success,True,True,10,12,1,1 2,Success,Success,False,False,5,5,1,1 \
		3,Success,Miss,False,False,99,0,1,0 4,Error,Success,True,False,0,99,0,1 >web.mch_details.csv
	run -0 superpmi-to-tsv web.mch_details.csv
	assert_cells 'collection group variant contexts code_bytes contexts_with_diffs missing_count failing_count' \
		'web.mch|Overall|base|2|15|1|0|1' 'web.mch|Overall|diff|2|17|1|1|0' \
		'web.mch|MinOpts|base|1|10|1|0|1' 'web.mch|MinOpts|diff|1|12|1|0|0' \
		'web.mch|FullOpts|base|1|5|0|0|0' 'web.mch|FullOpts|diff|1|5|0|1|0'
}

@test "superpmi-to-tsv gives the geometric mean of PerfScore ratios, each score at least 1" {
	printf '%s\n' "$HEADER" 1,Success,Success,False,True,1,1,0.5,4 2,Success,Success,False,False,1,1,7,7 >a.csv
	pipeline 'superpmi-to-tsv a.csv | tsv-where group=Overall'
	assert_cells 'perf_score relative_perf_score relative_perf_score_in_diffs' '7.5|1|1' '11|2|4'
}

@test "superpmi-to-tsv keeps the other JIT metrics, whatever the case of the header" {
	sed '1y/abcdefghijklmnopqrstuvwxyz/ABCDEFGHIJKLMNOPQRSTUVWXYZ/' "$SAMPLES/spmi/aspnet_details.csv" >loud.csv
	pipeline "superpmi-to-tsv '$SAMPLES/spmi/aspnet_details.csv' loud.csv | tsv-where group=Overall variant=base"
	assert_cells 'code_bytes allocated_bytes' '23347|14942080' '23347|14942080'
}

@test "superpmi-to-tsv pairs two replays by their folders" {
	mkdir base diff
	printf '%s\n' 'Context,Context size,Result,MinOpts,Size,Instructions' 1,9,Success,False,10,100 >base/web.csv
	sed s/100/150/ base/web.csv >diff/web.csv
	pipeline 'superpmi-to-tsv */web.csv | tsv-where group=Overall'
	assert_cells 'collection variant code_bytes instructions' 'web|base|10|100' 'web|diff|10|150'
}

@test "a tpdiff is exact above 2^53" {
	tpdiff above-2p53
	assert_cells 'base delta' '4620693217682128897|4' '9007199254740992|1' '4611686018427387905|3'
}

@test "a tpdiff reports a group that went from zero to something" {
	tpdiff zero-to-nonzero
	assert_failure 1
	assert_cells 'group verdict zero' 'Overall|regression|' 'MinOpts|regression|base' 'FullOpts|same|'
}

@test "a tpdiff at 0.005% flags what rounds to 0.01%" {
	tpdiff rounding-edge
	assert_cells 'delta verdict' '100002|regression' '49999|same' '50003|regression'
}

@test "superpmi-to-tsv fails a collection in which nothing was compiled" {
	printf '%s\n' "$HEADER" 1,Success,Miss,True,False,10,0,1,0 >a.csv
	run -1 superpmi-to-tsv a.csv
	assert_cells status fail fail pass pass pass pass
	run -0 superpmi-to-tsv --no-fail a.csv
}

@test "superpmi-to-tsv names the cause of bad input" {
	printf '%s\n' "$HEADER" 1,Success,Success,True,True,n/a,12,1,1 >a.csv
	run --separate-stderr superpmi-to-tsv a.csv
	assert_trouble 'a.csv:2: Base size: "n/a" is not a number'
	printf '%s\n' "$HEADER" 1,Success,Unknown,True,True,1,1,1,1 >a.csv
	run --separate-stderr superpmi-to-tsv a.csv
	assert_trouble '"Unknown" is not Success, Miss or Error'
	run --separate-stderr superpmi-to-tsv <<<'a,b'
	assert_trouble 'no column "Base result"; the columns are "a", "b"'
	run --separate-stderr superpmi-to-tsv <(head -n 3 "$DATA/superpmi/above-2p53_base_metrics.csv")
	assert_trouble 'no row for FullOpts'
	run --separate-stderr superpmi-to-tsv "$SAMPLES"/spmi/aspnet_details.csv{,}
	assert_trouble 'an earlier file has the base numbers'
}

@test "superpmi-to-tsv refuses the base's PerfScore without the diff's" {
	run --separate-stderr superpmi-to-tsv <(printf '%s\n' "${HEADER%,*}" 1,Success,Success,False,True,1,1,4)
	assert_trouble 'no column "Diff PerfScore"'
}

@test "superpmi-to-tsv fails a JIT that has more errors than the base, though the sums agree" {
	printf '%s\n' 'Base result,Diff result,MinOpts,Has diff,Base size,Diff size' Success,Success,False,False,5,5 \
		Success,Error,False,False,5,0 >a.csv
	run -1 superpmi-to-tsv a.csv
	assert_line --partial $'a\tErrors\tdiff\tfail\tthe diff JIT failed on 1 contexts, and the base JIT on 0'
	run -1 tsv-diff --by variant --metrics code_bytes <<<"$output"
	run -0 superpmi-to-tsv <(sed s/Success,Error/Error,Error/ a.csv)
}

@test "a lower PerfScore is an improvement, also in a table that was stored without traits" {
	superpmi-to-tsv "$ROOT/tests/data/samples/spmi/aspnet_details.csv" >new.tsv
	sed 's/\t[^\t]*$//' new.tsv >stored.tsv
	sed '1s/^collection/suite/' new.tsv >renamed.tsv
	for file in stored.tsv renamed.tsv; do
		pipeline "tsv-diff --by variant --metrics relative_perf_score_in_diffs --threshold 0 $file | tsv-where group=Overall"
		assert_cells verdict improvement
	done
}
