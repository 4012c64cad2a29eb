/* SuperPMI's files: what their names say, and which layout they have. */
#pragma once

#include "cmd/superpmi-to-tsv/totals.h"

/* Adds a file such as libraries.pmi.mch_base_metrics.csv or diff/aspnet.csv. */
void add_file(struct totals *totals, struct input *in);
