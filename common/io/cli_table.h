/* A program and its options as a table, and the setters that its entries name. */
#pragma once

#include "common/base/view.h"

/* Operands, or the values of a repeated option. They last as long as the program. */
struct cli_words {
	char **at;
	size_t len;
};

struct pattern;

/* Write an entry as { "name", 'n', "ARGUMENT", "help", CLI_TEXT(&variable) }; end with { 0 }. */
struct cli_option {
	const char *name;
	char letter;          /* or 0 */
	const char *argument; /* NULL for a flag; FILE and DIR complete as such */
	const char *help;
	void (*set)(const struct cli_option *option, const char *value);
	union {
		bool *flag;
		const char **text;
		struct cli_words *list;
		uint64_t *count;
		double *real;
		int *choice;
		struct pattern **pattern;
		void *other;
	} to;
	uint64_t least, most; /* of a count */
	const char *choices;  /* blank-separated; offered by completion for any kind of option */
	bool repeats;         /* otherwise a second value is an error, not a silent override */
};

#define CLI_FLAG(target) .set = cli_set_flag, .to.flag = (target), .repeats = true
#define CLI_TEXT(target) .set = cli_set_text, .to.text = (target)
#define CLI_LIST(target) .set = cli_set_list, .to.list = (target), .repeats = true
/* As CLI_LIST, but each value is also split at commas. */
#define CLI_NAMES(target) .set = cli_set_names, .to.list = (target), .repeats = true
#define CLI_COUNT(target, low, high) \
	.set = cli_set_count, .to.count = (target), .least = (low), .most = (high)
#define CLI_REAL(target) .set = cli_set_real, .to.real = (target)
#define CLI_SECONDS(target) .set = cli_set_seconds, .to.real = (target)
/* Stores the value's place among the words, from 0. */
#define CLI_CHOICE(target, words) .set = cli_set_choice, .to.choice = (target), .choices = (words)
#define CLI_PATTERN(target) .set = cli_set_pattern, .to.pattern = (target)
/* For anything else. The function refuses a value with cli_refuse. */
#define CLI_CALL(function) .set = (function)

struct cli_program {
	const char *name;
	const char *summary;  /* as in the man page's NAME section */
	const char *operands; /* such as "CONDITION... [FILE...]" */
	size_t min_operands;  /* the most is one for each word of `operands`, unless that has "..."
			       */
	const char *details;  /* optional lines for --help, after the options */
	const char *example;
	const struct cli_option *options;
	bool options_first; /* the first operand ends the options, as a command follows */
	void (*emit_failure)(const char *report); /* emitters only; see failure_line.h */
};

/* Dies with `--NAME: "VALUE" is not EXPECTED`. */
_Noreturn void cli_refuse(const struct cli_option *option, const char *value, const char *expected);

void cli_set_flag(const struct cli_option *option, const char *value);
void cli_set_text(const struct cli_option *option, const char *value);
void cli_set_list(const struct cli_option *option, const char *value);
void cli_set_names(const struct cli_option *option, const char *value);
void cli_set_count(const struct cli_option *option, const char *value);
void cli_set_real(const struct cli_option *option, const char *value);
void cli_set_seconds(const struct cli_option *option, const char *value);
void cli_set_choice(const struct cli_option *option, const char *value);
void cli_set_pattern(const struct cli_option *option, const char *value);
