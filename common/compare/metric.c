#include "common/compare/metric.h"

#include "common/base/text.h"
#include "common/io/pattern.h"

bool is_metric_named(const struct metric_choice *choice, struct view name)
{
	for (size_t i = 0; i < choice->names.len; i++)
		if (view_equal_nocase(view_trim(name), view_trim(view_of(choice->names.at[i]))))
			return true;
	return false;
}

bool is_metric_chosen(const struct metric_choice *choice, struct view name, bool by_default)
{
	if (!is_choice_made(choice))
		return by_default;
	return is_metric_named(choice, name) ||
	       (choice->pattern && pattern_matches(choice->pattern, name));
}

static bool matches_a_column(struct pattern *pattern, const struct header *header)
{
	for (size_t column = 0; column < header->width; column++)
		if (pattern_matches(pattern, header_name(header, column)))
			return true;
	return false;
}

static _Noreturn void refuse_choice(const char *option, const char *text, const char *problem,
				    const struct header *measures)
{
	struct buf names = { 0 };

	for (size_t column = 0; column < measures->width; column++)
		buf_add_part(&names, ", ", header_name(measures, column));
	die("%s %s %s none of the numeric columns: %s", option, quoted(view_of(text)), problem,
	    buf_str(&names));
}

void require_choice_met(const struct metric_choice *choice, const struct header *measures)
{
	for (size_t i = 0; i < choice->names.len; i++)
		if (header_find(measures, view_of(choice->names.at[i])) == NOT_FOUND)
			refuse_choice("--metrics", choice->names.at[i], "is", measures);
	if (choice->pattern && !matches_a_column(choice->pattern, measures))
		refuse_choice("--metric", choice->pattern->source, "matches", measures);
}

static struct limit split_limit(const char *text, struct view *value)
{
	struct view metrics = *value = view_of(text);

	return (struct limit){ .metrics =
				       view_split_last(&metrics, '=', value) ? metrics : VIEW("") };
}

void set_threshold(const struct cli_option *option, const char *text)
{
	struct metric_options *options = option->to.other;
	struct view value;
	struct limit limit = split_limit(text, &value);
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
	struct view value;
	struct limit limit = split_limit(text, &value);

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

static struct traits traits_in_row(const struct metric *metric, struct view stated)
{
	struct traits traits = metric->given;

	schema_apply(&traits, metric->name, stated);
	traits.higher_is_better =
		metric->is_named_higher || (traits.higher_is_better && !metric->is_named_lower);
	return traits;
}

struct metric metric_as_stated(struct metric metric, struct view stated)
{
	struct traits traits = traits_in_row(&metric, stated);

	metric.has_traits = stated.len > 0 || traits.higher_is_better || metric.is_named_lower;
	metric.may_be_rate &= !traits.states_direction && !traits.higher_is_better &&
			      traits.unit != UNIT_NS && traits.unit != UNIT_MS;
	metric.unit = traits.unit;
	metric.terms.higher_is_better = traits.higher_is_better;
	return metric;
}

bool metric_agree(struct metric *metric, struct view base, struct view cand, struct buf *note)
{
	if (base.len + cand.len == 0)
		return true;

	struct traits of_base = traits_in_row(metric, base), of_cand = traits_in_row(metric, cand);
	double steps = of_base.resolution + of_cand.resolution;

	metric->terms.floor = MAX(metric->terms.floor, steps);
	metric->is_coarse = steps > 0;
	*metric = metric_as_stated(*metric, cand);
	if (of_base.unit != of_cand.unit)
		buf_printf(note, "the base is in %s, but the candidate in %s",
			   unit_name(of_base.unit), unit_name(of_cand.unit));
	else if (of_base.higher_is_better != of_cand.higher_is_better)
		buf_printf(note, "only the %s says that higher is better; if so, give --higher",
			   of_base.higher_is_better ? "base" : "candidate");
	else
		return true;
	return false;
}

/* Such a name decides nothing. It only keeps a fall from passing as an improvement. */
static bool sounds_like_rate(struct view name)
{
	struct pattern *rate = pattern_compile(
		VIEW("^(?!.*(?:error|fail|miss|alloc)).*"
		     "(?:throughput|thrpt|bandwidth|speed|score|flops|(?-i:Rate)\\b"
		     "|accuracy|efficiency|hit.?(?:ratio|pct|percent)"
		     "|/ ?s\\b|(?:per.?|/ ?)(?:sec|second|min|minute)\\b|(?<![a-z])"
		     "(?:rate|i?ops|[fqrt]ps|[kmg]?(?:bps|hz)|(?:req|[kmg]i?b)_s)(?![a-z]))"),
		PCRE2_CASELESS);
	bool matches = pattern_matches(rate, name);

	pattern_free(rate);
	return matches;
}

struct metric metric_for(const struct metric_options *options, const struct header *header,
			 size_t column)
{
	struct view name = header_name(header, column);
	struct metric metric = {
		.name = name,
		.terms.threshold_pct =
			limit_for(&options->thresholds, header, column, DEFAULT_THRESHOLD_PCT),
		.terms.floor = limit_for(&options->floors, header, column, 0),
		.zero = ZERO_SUSPECT,
		.given = schema_traits_in(header, name, VIEW("")),
		.is_named_higher = options->higher && pattern_matches(options->higher, name),
		.is_named_lower = options->lower && pattern_matches(options->lower, name),
	};

	metric.may_be_rate = !metric.is_named_lower && sounds_like_rate(name);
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
	if (!options->higher || matches_a_column(options->higher, header))
		return false;
	buf_printf(to,
		   "--higher %s matches no column, so a metric may be judged the wrong way round",
		   quoted(view_of(options->higher->source)));
	return true;
}

void metric_state_traits(struct buf *cell, const struct metric *metric)
{
	schema_state_traits(cell, metric->name,
			    (struct traits){ .unit = metric->unit,
					     .higher_is_better = metric->terms.higher_is_better,
					     .states_direction = metric->is_named_lower });
}
