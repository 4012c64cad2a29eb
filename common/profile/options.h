/* What to take from a profile, and how to name it. */
#pragma once

#include "common/io/cli.h"
#include "common/profile/event_filter.h"
#include "common/profile/names.h"

/* Each is in the order of its option's words. */
enum part { BY_FUNCTION, BY_MODULE, BY_DETAIL };
enum owner { PER_NONE, PER_COMM, PER_PROCESS, PER_THREAD };
enum thread_state { STATE_RUNNING, STATE_WAITING, STATE_ANY };

/* Zeroed options give the functions of running threads. */
struct profile_options {
	struct event_wish event;
	enum thread_state state;
	enum part by; /* what stands for a frame; a detail is a stack of one */
	enum owner per;
	struct name_style style;
	struct pattern *hide;   /* or NULL */
	bool count_samples;     /* rather than sum their periods */
	bool keep_weightless;   /* stacks that weigh 0 */
	bool keep_origins;      /* the module and source of each frame */
	bool keep_folded_names; /* so `style` is only for samples */
};

/* For profiles that may be set side by side. If they are, also set `style.comparable`. */
#define COMPARABLE_PROFILES                                   \
	{                                                     \
		.style.tidy = true, .keep_folded_names = true \
	}

/* Entries of an option table. */
#define EVENT_OPTION(options)                                                                   \
	{                                                                                       \
		"event", 'e', "RE", "take this event (default: CPU samples, if there are any)", \
			CLI_PATTERN(&(options).event.pattern)                                   \
	}
#define STATE_OPTION(state, by_default)                                                      \
	{                                                                                    \
		"state", 0, "STATE",                                                         \
			"threads that are running, waiting or any (default " by_default ")", \
			CLI_CHOICE(&(state), "running waiting any")                          \
	}
#define HIDE_OPTION(options)                                                   \
	{                                                                      \
		"hide", 0, "RE", "give these frames' weight to their callers", \
			CLI_PATTERN(&(options).hide)                           \
	}
