.DELETE_ON_ERROR:
.PHONY: gate

gate: perf.xml perf.md perf.html
	tsv-table diff.tsv

diff.tsv: suite.yaml
	job-matrix $< | job-gate --no-fail --budget 30m --samples runs.tsv > $@.part
	mv $@.part $@

perf.xml: diff.tsv
	junit-emit --no-fail $< > $@

perf.md: diff.tsv
	markdown-emit --no-fail $< > $@

perf.html: diff.tsv
	html-emit --no-fail $< > $@
