#include "common/report/answers.h"

#include "common/base/text.h"
#include "common/stream/key.h"

/* A label whose name the file needs for a column of its own has the prefix `key_` there. */
static size_t find_label(const struct tsv_reader *in, const char *name, bool is_causes)
{
	size_t column = header_find(&in->header, key_name(view_of(name)));

	if (is_causes && strcmp(name, "metric") == 0)
		return tsv_require(in, "explains");
	if (column == NOT_FOUND)
		column = tsv_find(in, name);
	return column < result_require(in) ? column : NOT_FOUND;
}

static void add_answer(struct entry *entry, const struct answer *answer)
{
	struct answer **end = entry->answers ? &entry->answers->next : &entry->answers;

	if (answer)
		*end = duplicate(answer, sizeof *answer);
}

static void read_file(struct report *report, const char *path, bool is_causes)
{
	struct tsv_reader *in = tsv_open_path(path);
	size_t message = result_require(in) + 1;
	size_t flame_file = is_causes ? tsv_find(in, "flame_file") : NOT_FOUND;
	struct view *cells = allocate(report->status, sizeof *cells);
	column_list ours = { 0 }, theirs = { 0 }; /* the labels that both have */
	MAP(struct answer) answers = { 0 };
	struct buf key = { 0 };

	for (size_t label = 0; label < report->status; label++) {
		size_t place =
			find_label(in, header_name(report->sheet.header, label).at, is_causes);

		if (place != NOT_FOUND) {
			ARRAY_PUSH(ours, label);
			ARRAY_PUSH(theirs, place);
		}
	}
	while (tsv_next(in)) {
		key.len = 0;
		key_add(&key, in->cells, &theirs);
		MAP_ADD(answers, buf_view(&key),
			(struct answer){ is_causes ? "why" : "since",
					 view_of(view_dup(in->cells[message])),
					 .flame_file = view_dup(tsv_cell(in, flame_file)) });
	}
	FOR_EACH (entry, report->entries) {
		FOR_EACH (label, ours)
			cells[*label] = entry_cell(report, entry, *label);
		key.len = 0;
		key_add(&key, cells, &ours);
		if (entry->section == VERDICT_REGRESSION)
			add_answer(entry, MAP_FIND(answers, buf_view(&key)));
	}
	tsv_close(in);
}

void answers_read(struct report *report, struct answer_files files)
{
	if ((files.causes || files.commits) && report->kind != REPORT_COMPARISON)
		die("--causes and --commits go with a comparison, and the input is none");
	if (files.causes)
		read_file(report, files.causes, true);
	if (files.commits)
		read_file(report, files.commits, false);
}

struct view row_name(struct buf *text, const struct report *report, const struct entry *entry)
{
	const struct sheet *sheet = &report->sheet;

	text->len = 0;
	for (size_t label = 0; label < report->status; label++) {
		struct view cell = entry_cell(report, entry, label),
			    name = header_name(sheet->header, label);
		bool is_usual = (view_is(name, "variant") && view_is(cell, "cand")) ||
				(view_is(name, "metric") &&
				 view_is_one_of(cell, "wall_s time_ns") && text->len > 0);

		if ((is_usual && !sheet->facts[label].varies) ||
		    (view_is(name, "metric") && entry->repeats > 0))
			continue;
		buf_add_part(text, " ", report->is_history ? short_hash(cell) : cell);
	}
	return buf_view(text);
}
