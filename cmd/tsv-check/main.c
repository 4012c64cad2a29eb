/* tsv-check: make a result row for each row and condition. */
#include "cmd/tsv-check/job_list.h"
#include "common/base/text.h"
#include "common/compare/comparison.h"
#include "common/compare/condition.h"

static struct cli_words key_names;
static const char *jobs_path;
static struct tally tally;

static const struct cli_option options[] = {
	{ "key", 0, "COLUMNS", "name a plain table's rows by these columns, not by number",
	  CLI_NAMES(&key_names) },
	{ "jobs", 0, "FILE", "add an error row for each of these jobs that has no result",
	  CLI_TEXT(&jobs_path) },
	NO_FAIL_OPTION(tally),
	{ 0 },
};

static const struct cli_program program = {
	.name = "tsv-check",
	.summary = "make a result row for each row and condition",
	.operands = "[CONDITION...] [FILE...]",
	.details = "Conditions are those of tsv-where. An empty cell fails.",
	.example = "tsv-check 'pause_max_ms<=50' 'gc_count>0' summary.tsv | junit-emit",
	.options = options,
};

/* The output is LABELS [row] [check] status message MEASURES. */
struct layout {
	struct header header;
	size_t status;     /* in result rows, or NOT_FOUND */
	size_t any_status; /* also in a plain table */
	ARRAY(size_t) labels, measures;
	bool has_row, has_check, is_comparison;
};

/* A name that is taken, as by an earlier tsv-check, gets a number. */
static void add_column(struct header *header, struct view name)
{
	struct buf unique = { 0 };

	buf_add(&unique, name);
	for (int n = 2; header_find(header, buf_view(&unique)) != NOT_FOUND; n++) {
		unique.len = name.len;
		buf_printf(&unique, "_%d", n);
	}
	header_add(header, buf_view(&unique));
}

static void plan(struct layout *layout, const struct tsv_reader *in, bool has_conditions)
{
	bool *is_placed = allocate(in->header.width, sizeof *is_placed);

	layout->status = header_find_status(&in->header);
	layout->any_status = result_find_status(in);
	layout->has_row = layout->status == NOT_FOUND && key_names.len == 0;
	layout->is_comparison = is_comparison(&in->header);
	layout->has_check = has_conditions;
	if (layout->status != NOT_FOUND) {
		if (key_names.len > 0)
			cli_usage_error("--key is for plain tables; result rows have their labels");
		for (size_t i = 0; i < layout->status; i++)
			ARRAY_PUSH(layout->labels, i);
		is_placed[layout->status] = is_placed[layout->status + 1] = true;
	}
	for (size_t i = 0; i < key_names.len; i++)
		ARRAY_PUSH(layout->labels, tsv_require(in, key_names.at[i]));

	for (size_t i = 0; i < layout->labels.len; i++) {
		header_add(&layout->header, header_name(&in->header, layout->labels.at[i]));
		is_placed[layout->labels.at[i]] = true;
	}
	if (layout->has_row)
		add_column(&layout->header, VIEW("row"));
	if (layout->has_check)
		add_column(&layout->header, VIEW("check"));
	header_add_words(&layout->header, "status message");
	for (size_t i = 0; i < in->header.width; i++) {
		if (is_placed[i])
			continue;
		add_column(&layout->header, header_name(&in->header, i));
		ARRAY_PUSH(layout->measures, i);
	}
}

struct outcome {
	const char *check;
	enum status status;
	struct view message;
};

static void describe(struct buf *to, const struct tsv_reader *in, size_t column)
{
	struct view cell = tsv_cell(in, column);
	double number;

	buf_printf(to, "%s is ", header_name(&in->header, column).at);
	if (parse_real(cell, &number))
		buf_add(to, cell);
	else
		buf_add_str(to, cell.len > 0 ? quoted(cell) : "empty");
}

/* The message is good until the next call. */
static struct outcome judge(const struct condition *condition, const struct tsv_reader *in)
{
	static struct buf message;
	bool is_unmeasured = tsv_cell(in, condition->column).len == 0 && condition->value.len > 0;

	if (!is_unmeasured && condition_holds(condition, in))
		return (struct outcome){ condition->text, STATUS_PASS, VIEW("") };
	buf_format(&message, "expected %s, but ", condition->text);
	describe(&message, in, condition->column);
	if (condition->other_column != NOT_FOUND) {
		buf_add_str(&message, " and ");
		describe(&message, in, condition->other_column);
	}
	return (struct outcome){ condition->text, STATUS_FAIL, buf_view(&message) };
}

static void write_row(struct tsv_writer *out, const struct layout *layout,
		      const struct tsv_reader *in, uint64_t row, struct outcome outcome)
{
	for (size_t i = 0; i < layout->labels.len; i++)
		tsv_put_raw(out, in->raw[layout->labels.at[i]], 1);
	if (layout->has_row)
		tsv_put_uint(out, row);
	if (layout->has_check)
		tsv_put_str(out, outcome.check);
	result_put(out, &tally, outcome.status, outcome.message);
	for (size_t i = 0; i < layout->measures.len; i++)
		tsv_put_raw(out, in->raw[layout->measures.at[i]], 1);
	tsv_end_row(out);
}

/* A comparison that is `skip` may have figures, and they are checked. It never becomes a pass. */
static void check_row(struct tsv_writer *out, const struct layout *layout,
		      const struct tsv_reader *in, uint64_t row, struct conditions conditions)
{
	struct outcome own = { "", result_status(in, layout->any_status),
			       tsv_cell(in, result_find_message(in, layout->any_status)) };
	bool is_undecided = layout->is_comparison && own.status == STATUS_SKIP;
	bool is_written = false;

	FOR_EACH (condition, conditions) {
		bool has_figure = is_undecided && tsv_cell(in, condition->column).len > 0;

		if (own.status != STATUS_PASS && !has_figure)
			continue;

		struct outcome outcome = judge(condition, in);

		tally.comparisons |= has_figure;
		if (own.status == STATUS_PASS || outcome.status != STATUS_PASS) {
			write_row(out, layout, in, row, outcome);
			is_written = true;
		}
	}
	if (!is_written)
		write_row(out, layout, in, row, own);
}

/* A mistyped value differs from every cell, so such a check could not fail. */
static void refuse_doubtful(struct conditions conditions)
{
	for (const struct condition *each = conditions.at; each < ARRAY_END(conditions); each++)
		if (each->doubt && (each->relation == NOT_EQUAL || each->relation == NOT_MATCHES))
			die("%s would pass every row; if it is meant as written, use !~ and a "
			    "pattern such as ^\\Q...\\E$",
			    each->text);
}

int main(int argc, char **argv)
{
	struct cli_words operands = cli_parse(&program, argc, argv);
	struct conditions conditions = conditions_parse(operands);
	struct cli_words files = cli_files(operands, conditions.len);
	static struct layout layout;

	if (conditions.len == 0 && !jobs_path)
		cli_usage_error("give a condition, such as 'gc_count>0' in quotes, or --jobs");

	struct job_list *list = jobs_path ? job_list_read(jobs_path) : NULL;
	struct tsv_reader *in = list ? job_list_open_results(list, files) : tsv_open(files);

	in->keep_empty_rows = header_find_status(&in->header) == NOT_FOUND;
	conditions_bind(conditions, in);
	refuse_doubtful(conditions);
	plan(&layout, in, conditions.len > 0);
	tally.comparisons = layout.is_comparison && conditions.len == 0;

	struct tsv_writer out = tsv_stdout(&layout.header);

	for (uint64_t row = 1; tsv_next(in); row++) {
		check_row(&out, &layout, in, row, conditions);
		if (list)
			job_list_mark(list, in);
	}
	if (list)
		job_list_write_lost(list, &out, header_find_status(&layout.header), &tally);
	return tally_finish(&tally);
}
