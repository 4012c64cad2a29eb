/* Gathers the lines of `perf script` text into samples. perf_text.h is the way to use it. */
#pragma once

#include "common/profile/cut.h"
#include "common/profile/perf_heading_cache.h"
#include "common/profile/perf_stack.h"

struct script_options {
	struct frame_style style;
	bool lone_id_is_pid;
	bool partial; /* skip lines that cannot be placed, with a warning */
};

/* In the order of the samples' columns. */
enum { PERF_TIME, PERF_PID, PERF_TID, PERF_CPU, PERF_COMM, PERF_EVENT, PERF_PERIOD, PERF_CELLS };

/* Its views are good only while it is being delivered. */
struct perf_sample {
	struct view cells[PERF_CELLS];
	struct script *script; /* private */
};

struct perf_frames {
	struct view stack, modules, detail;
	bool changed_hints;
};

/* Names the sample's frames, which is most of the work of reading it. At most once. */
struct perf_frames perf_sample_frames(const struct perf_sample *sample);

enum { PERF_SOURCES = 3 };

/* All that perf_sample_frames depends on. Unless that changed hints, once is enough for them. */
void perf_sample_sources(const struct perf_sample *sample, struct view sources[PERF_SOURCES]);

/* What earlier lines have shown of the text, which settles later doubts. */
struct hints {
	struct layouts layouts;
	bool has_begun, has_certain_headings, in_comment_block, tabs_lead_frames;
	uint8_t modules_are;
};

struct script_counts {
	uint64_t samples, skipped_lines, lost_records;
	struct deepest deepest;
};

/* It starts zeroed but for the first three members, and ends with script_free. */
struct script {
	struct script_options options;
	void (*deliver)(void *receiver, const struct perf_sample *sample);
	void *receiver;
	struct hints hints;
	struct script_counts counts;

	/* The rest is private. */
	struct input *in;
	enum {
		BETWEEN_SAMPLES,
		AFTER_HEADING,
		AFTER_LONE_FRAME, /* the heading's own frame has been moved to the stack */
		IN_STACK,
		IN_TRACING_DATA,
		IN_SIDE_RECORD,
	} place;
	heading_cache cache;
	struct perf_sample sample; /* the open one */
	struct buf heading;        /* a copy of its line */
	struct view rest, detail;  /* within that */
	struct buf tracing_data;
	struct perf_stack stack;
};

/* Reads the whole lines in the input's window. The last sample stays open. Dies on bad text. */
void script_read(struct script *script, struct input *in);

/* Delivers the open sample, if there is one. */
void script_end_sample(struct script *script);

/* Whether a line starts a sample or a side record, whatever came before it. */
bool is_sure_heading(struct view line);

void script_free(struct script *script);
