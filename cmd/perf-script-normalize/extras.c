/* The formats are those of process_event, in tools/perf/builtin-script.c. */
#include "cmd/perf-script-normalize/extras.h"

#include "cmd/perf-script-normalize/word.h"

static bool is_page_size(struct view word)
{
	if (word.len < 2 || !strchr("BKMG", word.at[word.len - 1]))
		return view_is(word, "N/A");
	for (size_t i = 0; i + 1 < word.len; i++)
		if (!is_digit(word.at[i]))
			return false;
	return true;
}

/* FROM/TO/predicted/transaction/abort/cycles */
static bool is_branch(struct view word)
{
	return view_find(word, "/-/-/") || view_find(word, "/X/-/") || view_find(word, "/X/A/");
}

bool is_trailer(struct view text)
{
	struct word word = first_word(text);

	return view_starts_with(word.text, "ABI:") || view_is(word.text, "insn:") ||
	       view_is(word.text, "ilen:") || view_is(word.text, "IPC:") ||
	       view_is(word.text, "=>") || is_page_size(word.text) || is_branch(word.text) ||
	       is_wide_address(word);
}

bool is_source_line(struct view line)
{
	if (!view_take(&line, "  ") || line.len == 0 || is_address(first_word(line).text))
		return false;
	return !is_blank(line.at[0]) && (view_find(line, ":") || view_find(line, "["));
}

/* A tab, and then "symbol+12:", or a whole address, a tab and an instruction. */
static bool is_disassembly(struct view line)
{
	if (!view_take(&line, "\t") || line.len == 0 || is_blank(line.at[0]))
		return false;

	struct view word = take_word(&line).text;

	if (line.len == 0)
		return view_ends_with(word, ":");
	return word.len == ADDRESS_WIDTH && line.at[0] == '\t';
}

/* "BPF output: 0000: 01 02", then "0008: 03 04" below it, and "BPF string: ...". */
static bool is_bpf_dump(struct view line)
{
	struct word word = first_word(line);

	if (word.width > ADDRESS_WIDTH && word.text.len == 5 && view_ends_with(word.text, ":"))
		return is_address(view_first(word.text, 4));
	return view_is(word.text, "BPF");
}

bool is_listing(struct view line)
{
	bool is_source_code = line.len > 1 && line.at[0] == '|' && is_digit(line.at[1]);

	return is_source_code || is_disassembly(line) || is_bpf_dump(line);
}
