#include "cmd/markdown-emit/comment.h"

#include <math.h>

#include "cmd/markdown-emit/grid.h"
#include "cmd/markdown-emit/text.h"
#include "common/report/answers.h"

enum {
	MAX_TITLE_BYTES = 120,
	MAX_ERROR_BYTES = 1000,
	MAX_CONTEXT_BYTES = 500,
	MIN_ROW_BYTES = 4,
	FAIR_SHARE = 5,      /* the rows that each section gets before any gets more */
	MAX_OPEN_PASSES = 20 /* more passing rows than this are folded away */
};

struct comment {
	const struct report *report;
	const struct groups *groups;
	const struct comment_options *options;
	struct fields fields;
	struct buf logs; /* the names of the log columns, which are left out */
	ARRAY(struct entry) shown;
	size_t left_out[MAX_SECTIONS];
	struct buf text;
};

static void start_headline(struct buf *to, enum tone tone, const char *title)
{
	static const char *const marks[] = {
		[TONE_PLAIN] = "", [TONE_GOOD] = "✅ ", [TONE_UNSURE] = "⚠️ ", [TONE_BAD] = "❌ "
	};

	buf_printf(to, "### %s", marks[tone]);
	if (title) {
		markdown_add(to, view_of(title), MAX_TITLE_BYTES, IN_PROSE);
		buf_add_str(to, tone == TONE_PLAIN ? "" : " · ");
	}
}

/* A plain table without a title needs none. */
static void add_headline(struct buf *to, const struct report *report, const char *title)
{
	const char *outcome = report_outcome(report);

	if (!outcome && !title)
		return;
	start_headline(to, report_tone(report), title);
	if (outcome) {
		buf_printf(to, "%s: ", outcome);
		report_add_counts(to, report, report->count);
	}
	buf_add_char(to, '\n');
}

/* What holds for every row of a comparison, and so is in no table. */
static void add_context(struct buf *to, const struct report *report)
{
	const struct sheet *sheet = &report->sheet;
	struct buf line = { 0 };

	for (size_t column = 0; column < sheet->header->width; column++) {
		if (!is_common_label(report, column) || line.len > MAX_CONTEXT_BYTES)
			continue;
		markdown_add(buf_separate(&line, ", "), header_name(sheet->header, column),
			     MAX_TITLE_BYTES, IN_PROSE);
		buf_add_str(&line, " = ");
		markdown_add(&line, sheet_cell(sheet, 0, column), MAX_TITLE_BYTES, IN_PROSE);
	}
	if (line.len > 0)
		buf_printf(to, "\nFor %s.\n", buf_str(&line));
	buf_free(&line);
}

static void add_group_heading(struct comment *comment, size_t number)
{
	const struct group *group = &comment->groups->list.at[number];
	struct view name = MAP_KEY(comment->groups->list, group);
	struct buf *to = &comment->text;

	buf_add_str(to, to->len > 0 ? "\n---\n\n#### " : "#### ");
	markdown_add(to, name.len > 0 ? name : VIEW("(empty)"), MAX_TITLE_BYTES, IN_PROSE);
	if (!isnan(group->least_pct)) {
		buf_printf(to, " (%s", readable_change(group->least_pct));
		if (group->most_pct > group->least_pct)
			buf_printf(to, " to %s", readable_change(group->most_pct));
		buf_add_char(to, ')');
	}
	buf_add_char(to, '\n');
}

static bool is_folded(const struct report *report, const struct entry *entry)
{
	if (entry->tone == TONE_BAD)
		return false;
	if (report->kind == REPORT_COMPARISON)
		return entry->section == VERDICT_SAME;
	return entry->tone == TONE_GOOD &&
	       (tally_bad(report->tally) > 0 || report->count[entry->section] > MAX_OPEN_PASSES);
}

static void add_section(struct comment *comment, const struct group *group, struct entry_run rows)
{
	const struct report *report = comment->report;
	size_t total = group->count[rows.at->section];
	bool folded = is_folded(report, rows.at);
	struct buf *to = &comment->text;

	if (report->kind != REPORT_TABLE) {
		buf_printf(to, folded ? "\n<details><summary>%s (" : "\n**%s** (",
			   report->sections[rows.at->section].heading);
		if (rows.len < total)
			buf_printf(to, "%s of ", readable_count(rows.len));
		buf_printf(to, "%s)%s\n", readable_count(total), folded ? "</summary>" : "");
	}
	grid_add(to, report, &comment->fields, rows, comment->options->max_bytes);
	if (folded)
		buf_add_str(to, "\n</details>\n");
}

static void add_sections(struct comment *comment)
{
	const struct groups *groups = comment->groups;
	const struct entry *next = comment->shown.at, *end = next + comment->shown.len;
	size_t previous_group = NOT_FOUND;

	while (next < end && comment->text.len <= comment->options->max_bytes) {
		struct entry_run rows = { next, 0 };
		size_t group = groups->of_row[next->row];

		while (next < end && next->section == rows.at->section &&
		       groups->of_row[next->row] == group)
			next++;
		rows.len = (size_t)(next - rows.at);
		if (groups->column != NOT_FOUND && group != previous_group)
			add_group_heading(comment, group);
		add_section(comment, &groups->list.at[group], rows);
		previous_group = group;
	}
}

/* For the rows that are shown. */
static void add_answers(struct comment *comment)
{
	struct buf *to = &comment->text, name = { 0 };

	FOR_EACH (entry, comment->shown) {
		if (!entry->answers)
			continue;
		buf_add_str(to, "\nFor ");
		markdown_add(to, row_name(&name, comment->report, entry), MAX_TITLE_BYTES,
			     IN_PROSE);
		buf_add_str(to, ":\n\n");
		for (const struct answer *answer = entry->answers; answer; answer = answer->next) {
			buf_printf(to, "- **%s** ", answer->question);
			markdown_add(to, answer->message, MAX_ERROR_BYTES, IN_PROSE);
			buf_add_char(to, '\n');
		}
	}
	buf_free(&name);
}

static void add_omissions(struct comment *comment)
{
	struct buf *to = &comment->text;

	if (comment->shown.len < comment->report->entries.len) {
		buf_printf(to, "\n_Left out to fit %s bytes: ",
			   readable_count(comment->options->max_bytes));
		report_add_counts(to, comment->report, comment->left_out);
		buf_add_str(to, "._\n");
	}
	if (comment->logs.len > 0)
		buf_printf(to, "\n_Logs left out: %s._\n", buf_str(&comment->logs));
	if (comment->fields.left_out > 0)
		buf_printf(to, "\n_Columns left out: the last %zu._\n", comment->fields.left_out);
}

/* A plain table without rows still has its header. */
static void add_empty_table(struct buf *to, const struct header *header)
{
	struct buf names = { 0 };

	for (size_t column = 0; column < header->width; column++)
		buf_add_part(&names, ", ", header_name(header, column));
	buf_add_str(to, "\nNo rows. The columns are ");
	markdown_add(to, buf_view(&names), MAX_ERROR_BYTES, IN_PROSE);
	buf_add_str(to, ".\n");
	buf_free(&names);
}

static int compare_groups(const void *left, const void *right, void *context)
{
	const size_t *group_of = context;
	const struct entry *a = left, *b = right;

	if (group_of[a->row] != group_of[b->row])
		return group_of[a->row] < group_of[b->row] ? -1 : 1;
	return entry_compare(a, b);
}

/* Picks `room` rows: a few from each section, and the rest from the worst news down. */
static void choose_rows(struct comment *comment, size_t room)
{
	const struct report *report = comment->report;
	const size_t rounds[] = { 1, FAIR_SHARE, SIZE_MAX };
	size_t quota[MAX_SECTIONS] = { 0 }, first = 0;

	for (size_t round = 0; round < LENGTH_OF(rounds); round++) {
		for (size_t i = 0; i < MAX_SECTIONS; i++) {
			size_t more = MIN(room, MIN(rounds[round], report->count[i]) - quota[i]);

			quota[i] += more;
			room -= more;
		}
	}
	comment->shown.len = 0;
	for (size_t i = 0; i < MAX_SECTIONS; i++) {
		for (size_t taken = 0; taken < quota[i]; taken++)
			ARRAY_PUSH(comment->shown, report->entries.at[first + taken]);
		comment->left_out[i] = report->count[i] - quota[i];
		first += report->count[i];
	}
	if (comment->shown.len > 0)
		qsort_r(comment->shown.at, comment->shown.len, sizeof(struct entry), compare_groups,
			comment->groups->of_row);
}

/* Writes the comment's text with that many rows, and returns whether it is short enough. */
static bool fits(struct comment *comment, size_t rows)
{
	const struct report *report = comment->report;

	comment->text.len = 0;
	choose_rows(comment, rows);
	add_headline(&comment->text, report, comment->options->title);
	add_context(&comment->text, report);
	add_answers(comment);
	if (comment->shown.len > 0)
		add_sections(comment);
	if (report->kind == REPORT_TABLE && report->sheet.rows == 0)
		add_empty_table(&comment->text, report->sheet.header);
	add_omissions(comment);
	return comment->text.len <= comment->options->max_bytes;
}

/* Headings say the outcome and the group, and a comment has no room for the fine print. */
static bool is_wanted(const struct comment *comment, struct field field)
{
	if (field.kind == FIELD_TEXT || field.kind == FIELD_METRIC)
		return field.column != comment->groups->column;
	return field.kind != FIELD_OUTCOME && field.kind != FIELD_MARGIN &&
	       field.kind != FIELD_CHANCE;
}

static void choose_fields(struct comment *comment)
{
	struct fields all = fields_of(comment->report);

	comment->fields.left_out = all.left_out;
	FOR_EACH (field, all) {
		if (field->kind == FIELD_LOG)
			buf_add_part(&comment->logs, ", ", field->title);
		else if (is_wanted(comment, *field))
			comment->fields.at[comment->fields.len++] = *field;
	}
}

void comment_add(struct buf *to, const struct report *report, const struct groups *groups,
		 const struct comment_options *options)
{
	struct comment comment = { .report = report, .groups = groups, .options = options };
	size_t too_many = MIN(report->entries.len, options->max_bytes / MIN_ROW_BYTES);

	choose_fields(&comment);
	if (!fits(&comment, too_many)) {
		size_t enough = 0;

		while (enough + 1 < too_many) {
			size_t middle = (enough + too_many) / 2;

			if (fits(&comment, middle))
				enough = middle;
			else
				too_many = middle;
		}
		fits(&comment, enough);
	}

	struct view text = buf_view(&comment.text);

	view_take(&text, "\n"); /* before the first block, when there is no headline */
	buf_add(to, text);
}

void comment_add_error(struct buf *to, const char *message, const struct comment_options *options)
{
	start_headline(to, TONE_BAD, options->title);
	buf_add_str(to, "Error: no results\n\nCause: ");
	markdown_add(to, view_of(message), MAX_ERROR_BYTES, IN_PROSE);
	buf_add_char(to, '\n');
}
