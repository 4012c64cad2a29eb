#include "common/stream/jobs.h"

#include "common/base/text.h"
#include "common/io/lines.h"

static const char *const names[JOB_COLUMN_COUNT] = {
	[JOB_COMMAND] = "command",
	[JOB_CWD] = "cwd",
	[JOB_TIMEOUT] = "timeout",
	[JOB_CLEAN_ENV] = "clean_env",
	[JOB_EXPECT] = "expect",
	[JOB_FORBID] = "forbid",
	[JOB_TOLERATE] = "tolerate",
	[JOB_MIN_TIME] = "min_time",
	[JOB_TRACE] = "trace",
	[JOB_SKIP] = "skip",
	[JOB_PIPEFAIL] = "pipefail",
	[JOB_SETUP] = "setup",
	[JOB_CPUS] = "cpus",
	[JOB_ALLOW_EXIT] = "allow_exit",
	[JOB_SERVICE] = "launch.service",
	[JOB_READY] = "launch.ready",
	[JOB_BUILD] = "checkout.build",
	[JOB_PIN] = "checkout.pin",
	[JOB_METRICS] = "gate.metrics",
	[JOB_THRESHOLD] = "gate.threshold",
	[JOB_FIGURES] = "gate.figures",
	[JOB_COMMIT] = "checkout.commit",
	[JOB_DISCARD] = "launch.discard",
};

const char *job_column_name(enum job_column column)
{
	return names[column];
}

static const char *key_of(enum job_column column)
{
	const char *dot = strchr(names[column], '.');

	return dot ? dot + 1 : names[column];
}

static enum job_column find(struct view name, const char *(*name_of)(enum job_column))
{
	enum job_column column = JOB_COMMAND;

	while (column < JOB_COLUMN_COUNT && !view_is_one_of(view_trim(name), name_of(column)))
		column++;
	return column;
}

enum job_column job_column_find(struct view name)
{
	return find(name, job_column_name);
}

enum job_column job_key_find(struct view key)
{
	enum job_column column = find(key, key_of);

	return column >= JOB_COMMIT ? JOB_COLUMN_COUNT : column;
}

const char *job_settings(bool as_keys)
{
	struct buf list = { 0 };

	for (enum job_column column = JOB_COMMAND + 1; column < JOB_COMMIT; column++)
		buf_printf(&list, "%s ", as_keys ? key_of(column) : names[column]);
	buf_add_str(&list, JOB_ENV_PREFIX "NAME");
	return buf_str(&list);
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

		if (place < labels && is_setting)
			die_at_line(in->input,
				    "column %s is a setting, not a label; move it after command, "
				    "or rename it",
				    quoted(name));
		if (place > labels && !is_setting)
			die_at_line(in->input,
				    "unknown job column %s; labels go before command, and after it "
				    "come: %s",
				    quoted(name), job_settings(false));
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

/* Reads numbers below `count`, and ranges of them, with commas between. */
static bool parse_list(struct view text, bool *listed, size_t count)
{
	struct view start;
	uint64_t first, last;

	memset(listed, false, count);
	FOR_FIELDS (range, text, ',') {
		view_split(&range, '-', &start);
		if (!parse_uint(view_trim(start), &first) ||
		    !parse_uint(view_trim(range.at ? range : start), &last) || first > last ||
		    last >= count)
			return false;
		memset(listed + first, true, last - first + 1);
	}
	return true;
}

bool parse_statuses(struct view text, bool listed[static EXIT_STATUS_COUNT])
{
	return parse_list(text, listed, EXIT_STATUS_COUNT);
}

bool parse_cpus(struct view text, cpu_set_t *cpus)
{
	bool listed[CPU_SETSIZE], is_list = parse_list(text, listed, CPU_SETSIZE);

	CPU_ZERO(cpus);
	for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (listed[cpu])
			CPU_SET(cpu, cpus);
	return is_list;
}
