#include "cmd/job-gate/filter.h"

#include "common/io/pattern.h"
#include "common/proc/process.h"

/* An option that stands outside quotes; its value is the first group. */
#define OPTION(names, value)                                                        \
	"^(?:[^'\"\\\\]|\\\\.|'[^']*'|\"[^\"]*\")*?\\s(?:" names ")(?:=| +)(" value \
	")(?= +[-|>&]| *$|;"
#define WORD_WITHOUT(bytes) "'[^'" bytes "]*'|\"[^\"$`" bytes "]*\"|[^\\s'\"$`|&;()<>" bytes "]+"

enum harness { GO, DOTNET, GOOGLE };

/* A slash in Go's filter chooses among the parts of a benchmark, which ours would undo. */
static const char *const options[] = {
	[GO] = OPTION("-bench|-test\\.bench", WORD_WITHOUT("/")) "| )",
	[DOTNET] = "(?=.*(?:dotnet |\\.dll\\b))" OPTION("--filter|-f", WORD_WITHOUT("")) ")",
	[GOOGLE] = OPTION("--benchmark_filter", WORD_WITHOUT("")) "| )",
};

static struct view before_any_of(struct view text, const char *bytes)
{
	return view_first(text, strcspn(text.at, bytes));
}

/* What the harness's filter knows of a name of bench-to-tsv's. */
static struct view stem_of(struct view name, enum harness harness)
{
	const char *start = view_find(name, ".Benchmark"), *number = view_find(name, " #");

	if (harness == GO)
		return before_any_of(start ? view_after(name, (size_t)(start + 1 - name.at)) : name,
				     "/- ");
	if (harness == DOTNET)
		return before_any_of(name, "( ");
	return number ? view_between(name.at, number) : name;
}

static void add_filter(struct buf *to, const struct intern *names, enum harness harness)
{
	struct buf word = { 0 };

	for (size_t i = 0; i < names->count; i++) {
		struct view stem = stem_of(intern_key(names, i), harness);

		if (harness == DOTNET) {
			buf_format(&word, "*%.*s*", VIEW_ARGS(stem));
			buf_add_str(to, i > 0 ? " " : "");
			shell_quote(to, buf_view(&word));
			continue;
		}
		buf_add_str(&word, i > 0 ? "|" : "^(");
		for (size_t at = 0; at < stem.len; at++) {
			if (strchr("\\^$.|?*+()[{", stem.at[at]))
				buf_add_char(&word, '\\');
			buf_add_char(&word, stem.at[at]);
		}
	}
	if (harness != DOTNET) {
		buf_add_str(&word, ")$");
		shell_quote(to, buf_view(&word));
	}
	buf_free(&word);
}

/* Without an option to change, it sets the variable of Google Benchmark, which others ignore. */
static void add_command(struct buf *to, struct view command, const struct intern *names)
{
	for (enum harness harness = 0; harness < LENGTH_OF(options) && to->len == 0; harness++) {
		struct pattern *pattern = pattern_compile(view_of(options[harness]), PCRE2_DOTALL);

		if (pattern_search(pattern, command, 0, 0) > 0) {
			struct view value = pattern_group(pattern, command, 1);

			buf_add(to, view_between(command.at, value.at));
			add_filter(to, names, harness);
			buf_add(to, view_between(value.at + value.len, command.at + command.len));
		}
		pattern_free(pattern);
	}
	if (to->len == 0) {
		buf_add_str(to, "export BENCHMARK_FILTER=");
		add_filter(to, names, GOOGLE);
		buf_printf(to, "\n%.*s", VIEW_ARGS(command));
	}
}

bool filter_case(struct results *results, size_t case_number, bool may_rest)
{
	const struct case_results *one = &results->cases[case_number];
	struct plan *plan = results->plan;
	size_t label =
		header_find(&results->labels, header_find(&plan->header, VIEW("name")) == NOT_FOUND
						      ? VIEW("name")
						      : VIEW("script_name"));
	struct intern names = { 0 };
	bool has_any = false;

	may_rest &= plan->cases.at[case_number].least_rounds == 0; /* else the commands vary */
	for (size_t i = 0; i < one->benchmarks.len; i++) {
		struct benchmark *benchmark = one->benchmarks.at[i];

		benchmark->is_resting = may_rest && label < benchmark->label_count &&
					!results_benchmark_is_open(results, benchmark);
		has_any |= benchmark->is_resting;
		if (!benchmark->is_resting && label < benchmark->label_count)
			intern_add(&names, benchmark->labels[label]);
	}
	for (size_t side = 0; side < side_count(results, case_number); side++) {
		struct job *job = &plan->jobs.at[plan->cases.at[case_number].sides.at[side]];

		job->command.len = 0;
		if (has_any && names.count > 0)
			add_command(&job->command, job->cells[plan->labels], &names);
	}
	intern_free(&names);
	return has_any;
}
