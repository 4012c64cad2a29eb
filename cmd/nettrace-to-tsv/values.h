/*
 * A trace's strings, times and other values as text. Each json function writes a whole JSON value
 * at `to` and returns its end. Strings use only \uXXXX escapes, which TSV leaves alone.
 */
#pragma once

#include "cmd/nettrace-to-tsv/cursor.h"
#include "common/base/text.h"

/* Enough for any value that is not made from a string. */
enum { JSON_SCALAR_ROOM = 64 };

/* Enough for a string made from `size` bytes. */
static inline size_t json_string_room(size_t size)
{
	return 6 * size + JSON_SCALAR_ROOM;
}

/* Copies the bytes and returns their end. Unlike mempcpy, it costs no call for a literal. */
static inline char *put_text(char *to, struct view text)
{
	memcpy(to, text.at, text.len);
	return to + text.len;
}

/* Malformed text gives U+FFFD. */
char *json_from_utf16(char *to, struct view text);

/* Takes UTF-16 up to a zero. Needs room for all that `from` has left. */
char *json_take_utf16_string(char *to, struct cursor *from);

/* Two digits a byte, without quotes. */
char *put_hex_bytes(char *to, struct view bytes);

char *json_from_bytes(char *to, struct view bytes);
char *json_take_guid(char *to, struct cursor *from);

/* The fewest digits that read back as the same value. NaN and the infinities are strings. */
char *json_from_real(char *to, double value, bool is_float);

/* ISO 8601, from 100 ns units since 1601. */
char *json_from_filetime(char *to, uint64_t filetime);

/* Takes a SYSTEMTIME and gives it as a FILETIME. False if it is no date. */
bool take_system_time(struct cursor *from, uint64_t *filetime);

void add_utf16_as_utf8(struct buf *to, struct view text);
