/* Runs SCRIPT on a batch of jobs. */
#pragma once

#include "cmd/job-gate/answer.h"

struct script {
	const char *text;
	double deadline;
	double *longest; /* the seconds that it has taken for these jobs at most; 0 at first */
	bool is_patient; /* it may pass the deadline, until it has ended or is known to hang */
	const char *progress;
	double since; /* when the gate started */
};

/* Takes its answer into the samples. False if the deadline or a signal came first. */
bool script_run(struct script script, struct results *results, struct batch batch);

/* Takes the line of progress off the terminal. */
void script_end_progress(void);
