#include "cmd/csv-to-tsv/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <unistd.h>

#include "common/io/output.h"

/* Converts a block from the window's front. True if it stopped only because the block was full. */
static bool convert_some(struct input *in, iconv_t converter, const char *encoding, int fd)
{
	char block[OUTPUT_BLOCK];
	char *from = (char *)in->window.at;
	char *to = block;
	size_t left = in->window.len;
	size_t room = sizeof block;
	int error = iconv(converter, &from, &left, &to, &room) == (size_t)-1 ? errno : 0;

	input_skip(in, in->window.len - left);
	if (error == EILSEQ)
		die("%s: byte %ju is not valid %s", in->name, (uintmax_t)input_offset(in),
		    encoding);
	if (!write_all(fd, view_between(block, to)))
		die_errno("cannot write a temporary file");
	return error == E2BIG;
}

struct input *convert_to_utf8(struct input *in, const char *encoding)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	struct input *converted;
	int fd;

	if ((intptr_t)converter == -1)
		die("--encoding: \"%s\" is not an encoding that `iconv -l` lists", encoding);
	fd = open_temporary();
	do {
		while (in->window.len > 0 && convert_some(in, converter, encoding, fd))
			;
	} while (input_fill(in));
	if (in->window.len > 0)
		die("%s: the file ends inside a %s character", in->name, encoding);

	converted = input_from_fd(rewound(fd), in->name);
	iconv_close(converter);
	input_close(in);
	return converted;
}
