# Gates suite.yaml, which has `variants`. A regression or a crashed job is data in diff.tsv, so
# --no-fail lets make write every report. Trouble, such as a bad suite or a full disk, still exits 2,
# and make then removes the half-made file.
.DELETE_ON_ERROR:
.PHONY: gate

# This reads the verdict again on each run, so a second make is still red.
gate: perf.xml perf.md perf.html
	tsv-table diff.tsv

# Add the programs under test to the prerequisites. The .part file covers a make that is killed.
# All else depends on this rule, so nothing competes with it under -j. With several suites, make
# each one's diff.tsv depend on the one before, or add .NOTPARALLEL.
diff.tsv: suite.yaml
	job-matrix $< | job-gate --no-fail --budget 30m --samples runs.tsv > $@.part
	mv $@.part $@

perf.xml: diff.tsv
	junit-emit --no-fail $< > $@

perf.md: diff.tsv
	markdown-emit --no-fail $< > $@

perf.html: diff.tsv
	html-emit --no-fail $< > $@
