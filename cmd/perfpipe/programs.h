/*
 * Every other program, in the order of the index: PROGRAM(its name in C, its name, its stage, what
 * it does). The one-file build of `make static` finds them here too.
 */
#pragma once

#define EACH_PROGRAM(PROGRAM)                                                                     \
	PROGRAM(perfpipe_compare, "perfpipe-compare", "Ask",                                      \
		"is my branch slower, why, and since which commit?")                              \
	PROGRAM(perfpipe_diagnose, "perfpipe-diagnose", "Ask",                                    \
		"why is this .NET process slow or stuck?")                                        \
	PROGRAM(perfpipe_track, "perfpipe-track", "Ask", "what has changed over time?")           \
	PROGRAM(job_matrix, "job-matrix", "Run", "turn a suite, or a few commands, into jobs")    \
	PROGRAM(job_checkout, "job-checkout", "Run", "put jobs into built checkouts of commits")  \
	PROGRAM(job_gate, "job-gate", "Run", "run jobs in pairs until a verdict is proven")       \
	PROGRAM(job_explain, "job-explain", "Run", "find the function behind a regression")       \
	PROGRAM(job_bisect, "job-bisect", "Run", "find the commit behind a regression")           \
	PROGRAM(job_figures, "job-figures", "Run", "turn finished jobs into their own figures")   \
	PROGRAM(job_randomize, "job-randomize", "Run",                                            \
		"turn job templates into seeded random jobs")                                     \
	PROGRAM(suite_import, "suite-import", "Run",                                              \
		"turn other tools' benchmark files into a suite")                                 \
	PROGRAM(launch_with_timeout, "launch-with-timeout", "Run",                                \
		"run jobs, or one command, under a timeout")                                      \
	PROGRAM(launch_with_service, "launch-with-service", "Run",                                \
		"run a load against a service that it starts")                                    \
	PROGRAM(tsv_each, "tsv-each", "Run", "run a script for each row")                         \
	PROGRAM(nettrace_record, "nettrace-record", "Run", "record a running .NET process")       \
	PROGRAM(nettrace_to_tsv, "nettrace-to-tsv", "Read", "a .NET trace")                       \
	PROGRAM(perf_script_normalize, "perf-script-normalize", "Read", "a perf recording")       \
	PROGRAM(profile_to_tsv, "profile-to-tsv", "Read", "the files of other profilers")         \
	PROGRAM(bench_to_tsv, "bench-to-tsv", "Read", "the output of benchmark tools")            \
	PROGRAM(superpmi_to_tsv, "superpmi-to-tsv", "Read", "SuperPMI's CSV")                     \
	PROGRAM(csv_to_tsv, "csv-to-tsv", "Read", "CSV")                                          \
	PROGRAM(log_to_tsv, "log-to-tsv", "Read", "the lines of a log that match")                \
	PROGRAM(gc_filter, "gc-filter", "Analyse traces", "list the garbage collections")         \
	PROGRAM(gc_summary, "gc-summary", "Analyse traces", "sum them up in one result")          \
	PROGRAM(gc_diff, "gc-diff", "Analyse traces", "compare those of two sets of traces")      \
	PROGRAM(jit_filter, "jit-filter", "Analyse traces", "list the compiled methods")          \
	PROGRAM(span_filter, "span-filter", "Analyse traces",                                     \
		"list requests and other activities")                                             \
	PROGRAM(span_explain, "span-explain", "Analyse traces",                                   \
		"tell what each request waited for")                                              \
	PROGRAM(counter_filter, "counter-filter", "Analyse traces",                               \
		"list the values of counters and meters")                                         \
	PROGRAM(heap_filter, "heap-filter", "Analyse traces",                                     \
		"sum up a heap snapshot, or find roots")                                          \
	PROGRAM(stack_symbolize, "stack-symbolize", "Analyse traces",                             \
		"list the samples, with named frames")                                            \
	PROGRAM(stack_fold, "stack-fold", "Analyse traces", "weigh samples by stack or function") \
	PROGRAM(stack_diff, "stack-diff", "Analyse traces", "name the function behind a change")  \
	PROGRAM(tsv_diff, "tsv-diff", "Analyse tables", "compare a candidate with a base")        \
	PROGRAM(tsv_store, "tsv-store", "Analyse tables", "keep results on a git branch")         \
	PROGRAM(tsv_changes, "tsv-changes", "Analyse tables", "find the steps in a history")      \
	PROGRAM(tsv_check, "tsv-check", "Analyse tables", "check rows against conditions")        \
	PROGRAM(tsv_where, "tsv-where", "Analyse tables", "choose rows and columns")              \
	PROGRAM(tsv_top, "tsv-top", "Analyse tables", "keep the largest rows")                    \
	PROGRAM(tsv_sort, "tsv-sort", "Analyse tables", "sort rows")                              \
	PROGRAM(tsv_stats, "tsv-stats", "Analyse tables", "summarize rows by group")              \
	PROGRAM(tsv_calc, "tsv-calc", "Analyse tables", "compute new columns")                    \
	PROGRAM(tsv_lookup, "tsv-lookup", "Analyse tables", "add columns from another table")     \
	PROGRAM(tsv_cat, "tsv-cat", "Analyse tables", "join tables end to end")                   \
	PROGRAM(tsv_table, "tsv-table", "Emit", "a table for the terminal")                       \
	PROGRAM(summary_emit, "summary-emit", "Emit", "a comparison in a few lines")              \
	PROGRAM(junit_emit, "junit-emit", "Emit", "JUnit or NUnit 2 XML")                         \
	PROGRAM(markdown_emit, "markdown-emit", "Emit", "a pull-request comment")                 \
	PROGRAM(html_emit, "html-emit", "Emit", "a page with charts")                             \
	PROGRAM(flame_emit, "flame-emit", "Emit", "an interactive flame graph")                   \
	PROGRAM(timeline_emit, "timeline-emit", "Emit", "a timeline for Perfetto")
