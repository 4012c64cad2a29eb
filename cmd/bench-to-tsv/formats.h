/* Telling the formats apart, and the reader of each. */
#pragma once

#include "cmd/bench-to-tsv/reader.h"

/* Adds a file's benchmarks to the reader's results, or a failure if it has none. */
void read_benchmarks(struct reader *reader, struct input *in);
void read_benchmark_file(struct reader *reader, const char *path);

/* Reads the latest samples of each benchmark below it. Dies if it has none. */
void read_criterion_folder(struct reader *reader, const char *folder);

/* Whether the current line can be the first of perf stat's output, in any of its forms. */
bool starts_perf_stat(struct reader *reader);

/* What may stand before a line of JMH's: blanks, and the mark of sbt or Maven. */
#define JMH_MARGIN "^(?:\\[\\w+\\])? *"

/* The header of a table in BenchmarkDotNet's Markdown. */
#define DOTNET_TABLE "^(?=(?:.*\\|)? *Method *\\|(?:.*\\|)? *(?:Mean|Median)\\b)"

/* These start at the current line, the first that showed the format, and read to the end. */
void read_callgrind_log(struct reader *reader);
void read_callgrind_profile(struct reader *reader);
void read_criterion_csv(struct reader *reader);
void read_criterion_log(struct reader *reader);
void read_criterion_messages(struct reader *reader);
void read_dotnet_log(struct reader *reader);
void read_dotnet_markdown(struct reader *reader);
void read_dotnet_measurements(struct reader *reader);
void read_dotnet_report(struct reader *reader);
void read_go_events(struct reader *reader);
void read_go_text(struct reader *reader);
void read_google_console(struct reader *reader);
void read_google_csv(struct reader *reader);
void read_hyperfine_csv(struct reader *reader);
void read_jmh_csv(struct reader *reader);
void read_jmh_log(struct reader *reader);
void read_perf_stat(struct reader *reader);
void read_pytest_console(struct reader *reader);
void read_vitest_console(struct reader *reader);
void read_wrk(struct reader *reader);

/* These read the reader's JSON document. */
void read_crank_json(struct reader *reader);
void read_criterion_estimates(struct reader *reader);
void read_criterion_sample(struct reader *reader);
void read_dotnet_json(struct reader *reader);
void read_google_json(struct reader *reader);
void read_hyperfine_json(struct reader *reader);
void read_jmh_json(struct reader *reader);
void read_pytest_json(struct reader *reader);
void read_vitest_json(struct reader *reader);
