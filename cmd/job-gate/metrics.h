/*
 * Which metrics a benchmark is judged by: those of the options, or else of its jobs, or else the
 * main ones of its rows, or else the usual one.
 */
#pragma once

#include "cmd/job-gate/results.h"

/* Reads the jobs' settings, and dies on a bad one. */
void metrics_start_case(struct results *results, size_t case_number);

/* Whether the launcher's rows may lack a metric of the case. */
bool metrics_need_figures(const struct results *results, size_t case_number);

/* Adds those that a row calls for, unless a round has counted. NULL stands for a row of nothing. */
void metrics_add(struct results *results, const struct benchmark *benchmark,
		 const struct tsv_reader *row);

/* Once a round has shown the metrics: dies if an option or a threshold is for none of them. */
void metrics_require_used(const struct results *results);
