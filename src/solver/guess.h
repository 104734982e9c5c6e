/* A starting guess from earlier solutions. */
#pragma once

#include "linop/linop.h"

/* As trefoil_guess(), for valid arguments. */
bool guess_from_earlier(linop *op, field x, field b, field earlier);
