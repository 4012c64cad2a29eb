/* Telling the formats apart, and the reader of each. */
#pragma once

#include "cmd/bench-to-tsv/json.h"

/* Adds a file's benchmarks to the reader's results, or a failure if it has none. */
void read_benchmarks(struct reader *reader, struct input *in);

/* Whether the current line can be the first of perf stat's output, in any of its forms. */
bool starts_perf_stat(struct reader *reader);

/* These start at the current line, the first that showed the format, and read to the end. */
void read_dotnet_log(struct reader *reader);
void read_dotnet_report(struct reader *reader);
void read_dotnet_measurements(struct reader *reader);
void read_hyperfine_csv(struct reader *reader);
void read_google_console(struct reader *reader);
void read_google_csv(struct reader *reader);
void read_go_text(struct reader *reader);
void read_go_events(struct reader *reader);
void read_perf_stat(struct reader *reader);
void read_wrk(struct reader *reader);

/* These read the array of benchmarks in a JSON report. */
void read_dotnet_json(struct reader *reader, json_object *benchmarks);
void read_hyperfine_json(struct reader *reader, json_object *commands);
void read_google_json(struct reader *reader, json_object *runs);
