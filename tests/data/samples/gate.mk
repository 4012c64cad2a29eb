.DELETE_ON_ERROR:
.PHONY: gate

gate: perf.xml perf.md perf.html
	tsv-table diff.tsv

runs.tsv: suite.yaml
	job-matrix $< | launch-with-timeout --no-fail --dir out 10m > $@.part
	mv $@.part $@

diff.tsv: runs.tsv
	tsv-diff --no-fail --by variant --metric '^wall_s$$' $< > $@

perf.xml: diff.tsv
	junit-emit --no-fail $< > $@

perf.md: diff.tsv
	markdown-emit --no-fail $< > $@

perf.html: diff.tsv
	html-emit --no-fail $< > $@
