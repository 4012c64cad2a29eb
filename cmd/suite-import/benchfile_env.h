/* A benchfile's config, which is in decimal and lower case, as the runtime's variables. */
#pragma once

#include "cmd/suite-import/import.h"

/* Puts each variable into the open map, and names what is neither one nor `coreclr_specific`. */
void put_config_variables(struct writer *out, const struct node *config);
