load ../helpers

HEADER='gen|type|start_ms|pause_start_ms|duration_ms|pause_ms|heap_before_bytes|promoted_bytes|allocated_bytes|committed_before_bytes'

gcs() {
	table "$HEADER" '0|blocking|11|10|1|2|100|10|50|1000' '1|blocking|20|19|3|4|300|20|70|3000' \
		'2|background|30|29|80|1|200|30|-5|2000' '1|foreground|40|39|2|3|250|40|85|2000' \
		'2|blocking|100|99|9|10|150|100|0|2000'
}

@test "gc-summary writes one result row of the main metrics" {
	run -0 gc-summary <(gcs)
	assert_table \
		'status|message|gc_count|gen0_count|gen1_count|gen2_count|pause_total_ms|pause_mean_ms|pause_p50_ms|pause_p95_ms|pause_p99_ms|pause_max_ms|pause_pct|allocated_bytes|promoted_bytes|heap_peak_bytes|traits' \
		'pass||5|1|2|2|20|4.0000|3.0000|8.8000|9.7600|10|20.0000|200|200|300|file=run gc_count=work'
}

@test "gc-summary --all tells the kinds of GC apart" {
	run -0 gc-summary --all <(gcs)
	assert_cells 'blocking_gen2_count background_count gen1_pause_total_ms gen1_pause_p95_ms' '1|1|7|3.9500'
	assert_cells 'ephemeral_pause_mean_ms blocking_gen2_pause_mean_ms background_pause_mean_ms' \
		'3.0000|10.0000|1.0000'
	assert_cells 'first_to_last_gc_s gen1_promoted_mean_bytes promoted_bytes_per_s' '0.0890|30|10000'
	assert_cells 'committed_peak_bytes committed_before_mean_bytes heap_after_mean_bytes' '3000|2000|'
}

@test "gc-summary gives counts of 0 and no other value when there were no GCs" {
	run -0 gc-summary <(table "$HEADER")
	assert_line --index 1 "$(table 'pass|no GCs|0|0|0|0|||||||||||file=run gc_count=work')"
}

@test "gc-summary keeps a sum of bytes exact above 2^53" {
	run -0 gc-summary <(table "$HEADER" '0|blocking|1|1|1|1|1|9007199254740993|1|1' '0|blocking|2|2|1|1|1|2|1|1')
	assert_cells promoted_bytes 9007199254740995
}

@test "gc-summary says when a pause is unknown, and does not count it as zero" {
	run -0 gc-summary <(table "$HEADER" '0|blocking|1|1|1|2|1|1|1|1' '0|blocking|5||1||1|1|1|1')
	assert_cells 'gc_count pause_mean_ms message' '2|2.0000|the pause of 1 of 2 GCs is unknown'
}

@test "gc-summary never gives over 100% for the pauses" {
	run -0 gc-summary <(table "$HEADER" '0|blocking|1|0.9|1|1.5|1|1|1|1')
	assert_cells pause_pct 100.0000
}

@test "gc-summary refuses a word among numbers" {
	run --separate-stderr gc-summary <(gcs | sed 's/250/n.a./')
	assert_trouble ':5: heap_before_bytes: "n.a." is not a number'
}

@test "gc-summary points to gc-filter when given events" {
	pipeline "nettrace-to-tsv '$SAMPLES/base/1.nettrace.zst' | gc-summary"
	assert_trouble 'pipe them through gc-filter'
}

@test "gc-summary gives no row after an earlier failure" {
	run --separate-stderr gc-summary <(gcs; echo '\! gc-filter: cut')
	assert_failure 2
	assert_output '\! gc-filter: cut'
}

@test "a candidate without GCs does not pass as an improvement" {
	gcs | gc-summary >base.tsv
	table "$HEADER" | gc-summary >cand.tsv
	run -1 tsv-diff --metric '^(pause_total_ms|heap_peak_bytes)$' base.tsv cand.tsv
	assert_cells verdict missing missing
}

@test "gc-summary sums several files, and gives no span for GCs of several runs" {
	table "gc|$HEADER" '1|0|blocking|10|10|1|1|100|10|50|' >first.tsv
	table "gc|$HEADER" '2|0|blocking|19|19|1|1|100|10|50|' >second.tsv
	run -0 gc-summary --all second.tsv first.tsv
	assert_cells 'gc_count pause_pct first_to_last_gc_s message' '2|20.0000|0.0090|'
	run -0 gc-summary --all first.tsv second.tsv first.tsv
	assert_cells 'gc_count pause_total_ms pause_pct first_to_last_gc_s' '3|3||'
	assert_output --partial 'several runs'
}

@test "gc-summary gives no allocation that is less than nothing" {
	table 'gen|type|start_ms|duration_ms|pause_ms|allocated_bytes|promoted_bytes|heap_before_bytes' \
		'2|blocking|1|1|1|5|1|1' '2|blocking|3|1|1|-6|1|1' >gcs.tsv
	run -0 gc-summary gcs.tsv
	assert_cells 'allocated_bytes message' '|allocation cannot be estimated from these GCs alone'
}
