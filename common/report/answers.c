#include "common/report/answers.h"

#include "common/base/text.h"

const char *question_word(enum question question)
{
	return question == QUESTION_WHY ? "why" : "since";
}

/* A label whose name the file needs for a column of its own has the prefix `key_` there. */
static size_t find_label(const struct tsv_reader *in, const char *name, enum question question)
{
	char *prefixed = text_printf("key_%s", name);
	size_t column = tsv_find(in, prefixed);

	free(prefixed);
	if (question == QUESTION_WHY && strcmp(name, "metric") == 0)
		return tsv_require(in, "explains");
	if (column == NOT_FOUND)
		column = tsv_find(in, name);
	return column < result_require(in) ? column : NOT_FOUND;
}

static void read_table(struct answer_table *table, const struct report *report,
		       enum question question)
{
	struct tsv_reader *in = tsv_open_path(table->path);
	size_t message = result_require(in) + 1, flame_file = tsv_find(in, "flame_file");
	column_list places = { 0 };
	struct buf key = { 0 };

	for (size_t label = 0; label < report->status; label++) {
		size_t place =
			find_label(in, header_name(report->sheet.header, label).at, question);

		if (place != NOT_FOUND) {
			ARRAY_PUSH(table->labels, label);
			ARRAY_PUSH(places, place);
		}
	}
	while (tsv_next(in)) {
		key.len = 0;
		key_add(&key, in->cells, &places);
		if (intern_add(&table->keys, buf_view(&key)) == table->answers.len)
			ARRAY_PUSH(table->answers,
				   (struct answer){ view_of(view_dup(in->cells[message])),
						    view_dup(tsv_cell(in, flame_file)) });
	}
	buf_free(&key);
	free(places.at);
	tsv_close(in);
}

void answers_read(struct answers *answers, const struct report *report)
{
	for (enum question question = 0; question < QUESTION_COUNT; question++) {
		if (!answers->to[question].path)
			continue;
		if (report->kind != REPORT_COMPARISON)
			die("--causes and --commits go with a comparison, and the input is none");
		read_table(&answers->to[question], report, question);
	}
}

const struct answer *answer_find(const struct answers *answers, enum question question,
				 const struct report *report, const struct entry *entry)
{
	const struct answer_table *table = &answers->to[question];

	if (table->answers.len == 0 || entry->section != VERDICT_REGRESSION)
		return NULL;

	struct view *cells = allocate(report->status, sizeof *cells);
	struct buf key = { 0 };

	for (size_t label = 0; label < report->status; label++)
		cells[label] = sheet_cell(&report->sheet, entry->row, label);
	key_add(&key, cells, &table->labels);

	size_t number = intern_find(&table->keys, buf_view(&key));

	buf_free(&key);
	free(cells);
	return number == NOT_FOUND ? NULL : &table->answers.at[number];
}

bool has_answer(const struct answers *answers, const struct report *report,
		const struct entry *entry)
{
	return answer_find(answers, QUESTION_WHY, report, entry) ||
	       answer_find(answers, QUESTION_SINCE, report, entry);
}

void add_row_name(struct buf *to, const struct report *report, const struct entry *entry)
{
	const struct sheet *sheet = &report->sheet;
	size_t start = to->len;

	for (size_t label = 0; label < report->status; label++) {
		struct view cell = sheet_cell(sheet, entry->row, label),
			    name = header_name(sheet->header, label);
		bool is_usual = (view_is(name, "variant") && view_is(cell, "cand")) ||
				(view_is(name, "metric") &&
				 view_is_one_of(cell, "wall_s time_ns") && to->len > start);

		if (cell.len == 0 || (is_usual && !sheet->facts[label].varies) ||
		    (view_is(name, "metric") && entry->repeats > 0))
			continue;
		buf_add_str(to, to->len > start ? " " : "");
		buf_add(to, report->is_history ? short_hash(cell) : cell);
	}
}
