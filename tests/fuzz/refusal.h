#pragma once

#include "support/harness.h"

/* Whether the status is a success. Otherwise the file must be blamed, by name, in one line of text. */
bool is_taken(trefoil_status status, const char *path);
