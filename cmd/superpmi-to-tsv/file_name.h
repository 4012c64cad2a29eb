/* What a file's name says, as in libraries.pmi.mch_base_metrics.csv or diff/aspnet.csv. */
#pragma once

#include "cmd/superpmi-to-tsv/totals.h"

struct file_name {
	struct view collection; /* a part of the path, or a constant */
	enum side side;         /* BASE unless the name says otherwise */
};

struct file_name parse_file_name(const char *path);
