/*
 * The files of other profilers. A format's reader declares frames and delivers samples, and is a
 * line of the table in import.c. profile-to-tsv(1) describes each.
 */
#pragma once

#include "common/base/intern.h"
#include "common/io/input.h"
#include "common/profile/names.h"
#include "common/stream/units.h"

enum {
	IMPORT_MAX_BYTES = 256 << 20,  /* of a file that is held whole */
	IMPORT_MAX_SAMPLES = 20000000, /* of one that lists them apart from their weights */
	IMPORT_MAX_DEPTH = 10000,
};

/* Only the name is needed. A line of 0 is not known. */
struct frame {
	struct view name, module, file;
	uint64_t line;
};

/* Any view may be empty. */
struct imported_sample {
	struct view event, time_s, pid, tid, comm, detail;
	struct number period;
	enum unit unit;
	uint64_t count; /* of the profiler's samples that it stands for; 0 if that is not known */
	bool is_waiting;
};

typedef ARRAY(uint32_t) frame_list;

/* It starts zeroed but for the first three members. */
struct import {
	struct input *in;
	void (*take)(const struct import *import, const struct imported_sample *sample);
	void *context;
	frame_list stack; /* of the sample that is being delivered, root first */

	/* The rest is private. */
	struct intern frames;
	struct buf text;
	uint64_t samples;
};

/* Whether the input starts as one of the formats. Nothing is consumed. */
bool is_importable(struct input *in);

/* Gives each sample to `take`. Dies on bad input, and if there is no sample. */
void import_read(struct import *import);

struct frame_cells import_frame_cells(const struct import *import, uint32_t frame);

/* For the formats. */

/* The frame's number; they count from 0. */
uint32_t import_frame(struct import *import, struct frame frame);

/* Adds a frame to the stack. Dies past IMPORT_MAX_DEPTH. */
void import_push(struct import *import, uint32_t frame);

/* For a stack that was pushed leaf first. */
void import_reverse(struct import *import);

void import_deliver(struct import *import, const struct imported_sample *sample);

/* Sets the period from an amount in a unit such as "microseconds" or "bytes". */
void import_weigh(struct imported_sample *sample, struct number amount, struct view unit);

struct profile_format {
	bool (*starts)(struct view start); /* given the first few thousand bytes */
	void (*read)(struct import *import);
};

extern const struct profile_format pprof_format, jfr_format, jfr_json_format, v8_format,
	speedscope_format, callgrind_format;
