#include "cmd/html-emit/answers.h"

#include "cmd/html-emit/page.h"
#include "common/report/markup.h"

enum { MOST_GRAPHS = 10 };

void answers_add(struct buf *to, const struct report *report, const struct answers *answers)
{
	struct buf name = { 0 };
	size_t graphs = 0;

	for (const struct entry *entry = report->entries.at; entry < ARRAY_END(report->entries);
	     entry++) {
		const struct answer *why = answer_find(answers, QUESTION_WHY, report, entry);

		if (!has_answer(answers, report, entry))
			continue;
		name.len = 0;
		add_row_name(&name, report, entry);
		buf_add_str(to, "<section class=\"answer\">");
		page_add_text(to, "h2", buf_view(&name));
		buf_add_str(to, "<dl>");
		for (enum question question = 0; question < QUESTION_COUNT; question++) {
			const struct answer *answer = answer_find(answers, question, report, entry);

			if (answer) {
				page_add_text(to, "dt", view_of(question_word(question)));
				page_add_text(to, "dd", answer->message);
			}
		}
		buf_add_str(to, "</dl>\n");
		if (why && *why->flame_file && graphs++ < MOST_GRAPHS)
			page_add_flame_graph(to, why->flame_file);
		buf_add_str(to, "</section>\n");
	}
	buf_free(&name);
}
