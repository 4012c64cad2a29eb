/* A suite in shares, each of which leaves a folder. */
#pragma once

#include "common/io/cli.h"

#define SHARD_FILE "shard"

/* Notes that the share K/N has been measured, and between which commits. */
int mark_shard(const char *out, const char *shard, const char *sides);

/* Dies unless the folders hold each share of one comparison once. */
void require_every_shard(struct cli_words folders);

/* Joins a file of the folders that have it, and returns the status; -1 if none has. */
int join_file(const char *out, struct cli_words folders, const char *name);
