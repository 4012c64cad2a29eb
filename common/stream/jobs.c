#include "common/stream/jobs.h"

#include "common/base/text.h"
#include "common/io/lines.h"

static const char *const names[JOB_COLUMN_COUNT] = {
	[JOB_COMMAND] = "command",     [JOB_CWD] = "cwd",           [JOB_TIMEOUT] = "timeout",
	[JOB_CLEAN_ENV] = "clean_env", [JOB_EXPECT] = "expect",     [JOB_FORBID] = "forbid",
	[JOB_TOLERATE] = "tolerate",   [JOB_MIN_TIME] = "min_time", [JOB_TRACE] = "trace",
	[JOB_SKIP] = "skip",           [JOB_PIPEFAIL] = "pipefail", [JOB_SETUP] = "setup",
	[JOB_CPUS] = "cpus",
};

const char *job_column_name(enum job_column column)
{
	return names[column];
}

enum job_column job_column_find(struct view name)
{
	enum job_column column = JOB_COMMAND;

	while (column < JOB_COLUMN_COUNT && !view_is_one_of(view_trim(name), names[column]))
		column++;
	return column;
}

struct view job_env_name(struct view column)
{
	struct view prefix = VIEW(JOB_ENV_PREFIX);

	column = view_trim(column);
	if (!view_equal_nocase(view_first(column, prefix.len), prefix))
		return VIEW("");
	return view_after(column, prefix.len);
}

size_t jobs_require(const struct tsv_reader *in)
{
	size_t labels = tsv_require(in, names[JOB_COMMAND]);
	bool seen[JOB_COLUMN_COUNT] = { false };

	for (size_t place = 0; place < in->header.width; place++) {
		struct view name = header_name(&in->header, place);
		enum job_column column = job_column_find(name);
		bool is_named = column < JOB_COLUMN_COUNT;
		bool is_setting = is_named || job_env_name(name).len > 0;

		if (place < labels && is_named && column >= JOB_PIPEFAIL)
			continue;
		if (place < labels && is_setting)
			die_at_line(in->input,
				    "column %s would only be a label here; move it after command",
				    quoted(name));
		if (place > labels && !is_setting)
			die_at_line(in->input,
				    "unknown job column %s; labels go before command, and after it "
				    "come: " JOB_SETTINGS,
				    quoted(name));
		if (is_named && seen[column])
			die_at_line(in->input, "column %s is given twice", quoted(name));
		if (is_named)
			seen[column] = true;
	}
	return labels;
}

bool parse_switch(struct view text, bool *value)
{
	text = view_trim(text);
	*value = view_is_one_of(text, "true yes on 1");
	return *value || view_is_one_of(text, "false no off 0");
}

bool parse_cpus(struct view text, cpu_set_t *cpus)
{
	struct view range, start;
	uint64_t first, last;

	CPU_ZERO(cpus);
	while (view_split(&text, ',', &range)) {
		view_split(&range, '-', &start);
		if (!parse_uint(view_trim(start), &first) ||
		    !parse_uint(view_trim(range.at ? range : start), &last) || first > last ||
		    last >= CPU_SETSIZE)
			return false;
		for (; first <= last; first++)
			CPU_SET(first, cpus);
	}
	return true;
}
