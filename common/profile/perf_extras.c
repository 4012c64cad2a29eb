/* The formats are those of process_event, in tools/perf/builtin-script.c. */
#include "common/profile/perf_extras.h"

#include "common/base/number.h"
#include "common/profile/perf_word.h"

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
bool has_branch(struct view text)
{
	return view_find(text, "/-/-/") || view_find(text, "/X/-/") || view_find(text, "/X/A/") ||
	       view_find(text, "/-/A/");
}

bool is_trailer(struct view text)
{
	struct word word = first_word(text);

	return view_starts_with(word.text, "ABI:") || view_is(word.text, "insn:") ||
	       view_is(word.text, "ilen:") || view_is(word.text, "IPC:") ||
	       view_is(word.text, "=>") || is_page_size(word.text) || has_branch(word.text) ||
	       is_wide_address(word) || view_starts_with(text, "\t\t"); /* disasm */
}

bool looks_like_frame(struct view line)
{
	struct view word = first_word(line).text;
	bool has_module = view_ends_with(view_trim(line), ")");
	uint64_t address;

	if (view_starts_with(line, "\t\t")) /* or an instruction, such as "add %rax,(%rbx)" */
		return has_module && !view_find(line, "(%");
	return has_module || view_starts_with(line, "\t ") || parse_hex(word, &address);
}

struct view without_guest(struct view line)
{
	struct view rest = line;
	uint64_t number;

	if (view_take(&rest, "VM:") && parse_uint(take_word(&rest).text, &number))
		line = view_after(rest, 1);
	rest = line;
	if (view_take(&rest, "VCPU:") && parse_uint(take_word(&rest).text, &number))
		line = view_after(rest, 1);
	return line;
}

bool is_source_line(struct view line)
{
	if (!view_take(&line, "  ") || line.len == 0 || is_address(first_word(line).text))
		return false;
	return !is_blank(line.at[0]) && (view_find(line, ":") || view_find(line, "["));
}

/*
 * A tab, and then "symbol+12:" with perhaps a source line; or a whole address, a tab and an
 * instruction; or a remark on the branches.
 */
static bool is_disassembly(struct view line)
{
	if (!view_take(&line, "\t") || line.len == 0 || is_blank(line.at[0]))
		return false;
	if (view_is(line, "tracing data:"))
		return false;
	if (view_ends_with(line, ":") || view_find(line, ":\t") || view_find(line, " LBR ") ||
	    view_starts_with(line, "... not reaching sample"))
		return !is_address(first_word(line).text);
	return take_word(&line).text.len == ADDRESS_WIDTH && view_starts_with(line, "\t");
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
