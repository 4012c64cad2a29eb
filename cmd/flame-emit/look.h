/* How a frame is labelled and coloured. A tone is a class in flame.css. */
#pragma once

#include "cmd/flame-emit/graph.h"

enum { MAX_NAME_BYTES = 1000, CHANGE_STEPS = 4, LABELS = 3 };

/* In pixels. The script gets these from the picture. */
enum { MARGIN = 16, ROW = 18, LETTER = 7, INSET = 4 };

/* The changes of share, in percentage points, from which the colour deepens. */
extern const double change_steps[CHANGE_STEPS];

const char *tone_of_change(double points);

/* By the change of share if there is a base, and otherwise by the name alone. */
const char *tone_of_frame(const struct graph *graph, const struct frame *frame);

/* A name for ever narrower frames: "System.List<int>.Add(int)", "List.Add" and "Add". */
struct labels {
	struct view at[LABELS];
};

/* The labels are views of `name` and of `store`. */
struct labels labels_of(struct view name, struct buf *store);

/* The longest start of the text that fits. East Asian characters and emoji count double. */
struct view fitting(struct view text, double width);

/* For weights without a unit, their event, such as "cycles", if the input tells. */
struct view what_is_counted(const struct graph *graph);
