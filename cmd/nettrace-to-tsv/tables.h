/* What events refer to: threads, stacks and labels; and sequence points. */
#pragma once

#include "cmd/nettrace-to-tsv/reader.h"

void read_sequence_point(struct trace *trace, struct cursor from);
void read_stacks(struct trace *trace, struct cursor from);
void read_threads(struct trace *trace, struct cursor from);
void read_removed_threads(struct trace *trace, struct cursor from);
void read_labels(struct trace *trace, struct cursor from);
bool check_stack(struct trace *trace, struct view stack);
struct thread *add_thread(struct trace *trace, uint64_t key);
void report_loss(struct trace *trace, const struct thread *thread, int64_t time_ns, uint32_t count);
