#include "cmd/launch-with-timeout/job.h"

#include <ctype.h>

#include "cmd/launch-with-timeout/options.h"
#include "common/base/text.h"
#include "common/pipe/tsv_writer.h"
#include "common/proc/syntax.h"

static char *unescape(struct view name, struct view cell, bool as_assignment)
{
	struct buf text = { 0 };

	if (memchr(cell.at, '\0', cell.len))
		die("%s holds a NUL byte", quoted(name));
	if (as_assignment)
		buf_printf(&text, "%.*s=", VIEW_ARGS(name));
	tsv_unescape(&text, cell);
	return buf_str(&text);
}

static void read_setting(struct job *job, struct view column, struct view cell)
{
	struct view variable = job_env_name(column);

	if (variable.len > 0)
		ARRAY_PUSH(job->env, unescape(variable, cell, true));
	else if (view_trim(cell).len > 0)
		job->settings[job_column_find(column)] = unescape(column, cell, false);
}

void job_read(struct job *job, const struct header *header, struct view row)
{
	size_t labels = header_find(header, view_of(job_column_name(JOB_COMMAND)));
	struct view rest = row, cell;

	for (size_t place = 0; view_split(&rest, '\t', &cell); place++) {
		if (place < labels)
			job->labels = view_between(row.at, cell.at + cell.len + 1);
		if (cell.len == 0)
			continue;
		if (place < labels) {
			buf_separate(&job->title, " ");
			tsv_unescape(&job->title, cell);
		} else {
			read_setting(job, header_name(header, place), cell);
		}
	}
}

static double duration_of(const struct job *job, enum job_column column)
{
	struct view text = view_trim(view_of(job->settings[column]));
	double seconds = 0;

	if (job->settings[column] && !parse_duration(text, &seconds))
		die("%s: %s is not a duration, such as 90, 500ms, 1.5s or 10m",
		    job_column_name(column), quoted(text));
	return seconds;
}

static struct pattern *pattern_of(const struct job *job, enum job_column column)
{
	const char *source = job->settings[column];

	return source ? pattern_compile(view_of(source), PCRE2_MULTILINE) : NULL;
}

static bool switch_of(const struct job *job, enum job_column column)
{
	const char *text = job->settings[column];
	bool is_on = false;

	if (text && !parse_switch(view_of(text), &is_on))
		die("%s: %s is not true or false", job_column_name(column), quoted(view_of(text)));
	return is_on;
}

static const char *reason_to_skip(const char *cell)
{
	bool skip;

	if (!parse_switch(view_of(cell), &skip))
		return cell;
	return skip ? "skipped" : NULL;
}

/* dash drops a variable such as Logging:Level from the environment, and bash passes it on. */
static bool has_odd_name(char *const *entries, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (entries[i][strspn(entries[i], NAME_BYTES)] != '=' || isdigit(entries[i][0]))
			return true;
	return false;
}

static void choose_rules(struct job *job)
{
	const char *list = job->settings[JOB_ALLOW_EXIT];

	if (list && !parse_statuses(view_of(list), job->allowed))
		die("allow_exit: %s is not " STATUS_LIST, quoted(view_of(list)));
	job->rules = (struct script_rules){
		.allowed = list ? job->allowed : NULL,
		.prefers_bash = switch_of(job, JOB_PIPEFAIL) ||
				has_odd_name(job->env.at, job->env.len) ||
				has_odd_name(options.env.at, options.env.len),
		.hides_pwd = job->clean_env,
	};
}

static void read_service(struct job *job)
{
	if (!job->settings[JOB_SERVICE] != !job->settings[JOB_READY])
		die("service and ready go together: one starts it, and the other is a pattern for "
		    "the line that says that it is ready");
	if (job->settings[JOB_SERVICE] &&
	    (options.counts.has_counters || options.counts.has_valgrind))
		die("a job with a service can only count cpu, as other counts would include its "
		    "start");
	job->ready = pattern_of(job, JOB_READY);
}

void job_interpret(struct job *job)
{
	for (size_t column = 0; column < JOB_COLUMN_COUNT; column++)
		if (!job->settings[column] && options.settings[column])
			job->settings[column] = view_dup(view_of(options.settings[column]));

	job->skip = reason_to_skip(job->settings[JOB_SKIP]);
	job->timeout = duration_of(job, JOB_TIMEOUT);
	job->min_time = duration_of(job, JOB_MIN_TIME);
	job->clean_env = switch_of(job, JOB_CLEAN_ENV);
	job->discards = switch_of(job, JOB_DISCARD);
	choose_rules(job);
	if (job->settings[JOB_CPUS] && !parse_cpus(view_of(job->settings[JOB_CPUS]), &job->cpus))
		die("cpus: %s is not " CPU_LIST, quoted(view_of(job->settings[JOB_CPUS])));
	job->patterns[CHECK_EXPECT] = pattern_of(job, JOB_EXPECT);
	job->patterns[CHECK_FORBID] = pattern_of(job, JOB_FORBID);
	job->patterns[CHECK_TOLERATE] = pattern_of(job, JOB_TOLERATE);
	read_service(job);
	if (job->settings[JOB_TRACE])
		trace_parse(&job->trace, view_of(job->settings[JOB_TRACE]));
}

void job_free(struct job *job)
{
	for (size_t column = 0; column < JOB_COLUMN_COUNT; column++)
		free(job->settings[column]);
	for (size_t i = 0; i < job->env.len; i++)
		free(job->env.at[i]);
	for (size_t check = 0; check < CHECK_COUNT; check++)
		pattern_free(job->patterns[check]);
	pattern_free(job->ready);
	free(job->env.at);
	buf_free(&job->title);
	buf_free(&job->trace.providers);
}
