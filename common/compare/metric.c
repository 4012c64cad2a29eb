#include "common/compare/metric.h"

#include "common/base/text.h"
#include "common/io/pattern.h"

static const double default_threshold_pct = 5;

/* Removes and returns what precedes the last equals sign. */
static struct view take_metrics(struct view *text)
{
	const char *equals = memrchr(text->at, '=', text->len);
	struct view metrics = view_between(text->at, equals ? equals : text->at);

	if (equals)
		*text = view_after(*text, metrics.len + 1);
	return metrics;
}

void set_threshold(const struct cli_option *option, const char *text)
{
	struct metric_options *options = option->to.other;
	struct view value = view_of(text);
	struct limit limit = { .metrics = take_metrics(&value) };
	bool has_sign = view_ends_with(value, "%");

	if (!parse_real(view_first(value, value.len - has_sign), &limit.value) || limit.value < 0)
		cli_refuse(option, text, "a percentage such as 5% or wall_s=10%");
	if (!has_sign && limit.value > 0 && limit.value < 1)
		cli_refuse(option, text, "clearly a percentage; write it with %, as in 5% or 0.5%");
	ARRAY_PUSH(options->thresholds, limit);
}

void set_floor(const struct cli_option *option, const char *text)
{
	struct metric_options *options = option->to.other;
	struct view value = view_of(text);
	struct limit limit = { .metrics = take_metrics(&value) };

	if (!parse_real(value, &limit.value) || limit.value < 0)
		cli_refuse(option, text, "a number in the metric's unit, such as time_ns=0.3");
	ARRAY_PUSH(options->floors, limit);
}

/* A column's own name stands for that column alone, so that time_ns spares cpu_time_ns. */
static bool is_for(struct limit limit, const struct header *header, size_t column)
{
	size_t named = header_find(header, limit.metrics);

	if (named != NOT_FOUND)
		return named == column;

	struct pattern *pattern = pattern_compile(limit.metrics, 0);
	bool matches = pattern_matches(pattern, header_name(header, column));

	pattern_free(pattern);
	return matches;
}

/* The last limit for this column; failing that, the last for all; failing that, `otherwise`. */
static double limit_for(const limit_list *limits, const struct header *header, size_t column,
			double otherwise)
{
	const struct limit *own = NULL;

	for (size_t i = 0; i < limits->len; i++) {
		if (limits->at[i].metrics.len == 0)
			otherwise = limits->at[i].value;
		else if (is_for(limits->at[i], header, column))
			own = &limits->at[i];
	}
	return own ? own->value : otherwise;
}

struct metric metric_as_stated(struct metric metric, struct view stated)
{
	struct traits traits = schema_traits(metric.name, stated);

	metric.has_traits = stated.len > 0 || metric.is_named_higher;
	metric.unit = traits.unit;
	metric.terms.higher_is_better = traits.higher_is_better || metric.is_named_higher;
	return metric;
}

/* A side that states nothing, as in a file of version 1, takes the other's word. */
bool metric_agree(struct metric *metric, struct view base, struct view cand, struct buf *note)
{
	if (base.len + cand.len == 0)
		return true;

	struct traits of_base = schema_traits(metric->name, base);
	enum unit base_unit = of_base.unit;
	double steps = of_base.resolution + schema_traits(metric->name, cand).resolution;

	metric->terms.floor = MAX(metric->terms.floor, steps);
	metric->is_coarse = steps > 0;
	*metric = metric_as_stated(*metric, cand.len > 0 ? cand : base);
	if (base.len == 0 || base_unit == metric->unit)
		return true;
	buf_printf(note, "the base is in %s, but the candidate in %s", unit_name(base_unit),
		   unit_name(metric->unit));
	return false;
}

struct metric metric_for(const struct metric_options *options, const struct header *header,
			 size_t column)
{
	struct view name = header_name(header, column);
	struct metric metric = {
		.name = name,
		.terms.threshold_pct =
			limit_for(&options->thresholds, header, column, default_threshold_pct),
		.terms.floor = limit_for(&options->floors, header, column, 0),
		.zero = ZERO_SUSPECT,
		.is_named_higher = options->higher && pattern_matches(options->higher, name),
	};

	if (options->zero_ok && pattern_matches(options->zero_ok, name))
		metric.zero = ZERO_OK;
	else if (!options->zero_ok && may_reach_zero(name))
		metric.zero = ZERO_OK_UNLESS_IDLE;
	return metric_as_stated(metric, VIEW(""));
}

static void require_used(const char *option, const limit_list *limits, const struct header *header)
{
	for (size_t i = 0; i < limits->len; i++) {
		struct limit limit = limits->at[i];
		bool used = limit.metrics.len == 0;

		for (size_t column = 0; column < header->width && !used; column++)
			used = is_for(limit, header, column);
		if (!used)
			die("%s: no column matches %s", option, quoted(limit.metrics));
	}
}

void require_limits_used(const struct metric_options *options, const struct header *header)
{
	require_used("--threshold", &options->thresholds, header);
	require_used("--floor", &options->floors, header);
}

bool describe_unused_higher(struct buf *to, const struct metric_options *options,
			    const struct header *header)
{
	if (!options->higher)
		return false;
	for (size_t column = 0; column < header->width; column++)
		if (pattern_matches(options->higher, header_name(header, column)))
			return false;
	buf_printf(to,
		   "--higher %s matches no column, so a metric may be judged the wrong way round",
		   quoted(view_of(options->higher->source)));
	return true;
}
