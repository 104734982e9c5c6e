/* Copies of a gauge field's links in lower precision or fewer reals. Each is made when it is first
 * wanted, and kept only if it is lossless at its precision. */
#pragma once

#include "gauge/gauge.h"

enum { LINK_FORMATS = 3 }; /* 8, 12 and 18 reals */

typedef struct {
    field copies[STORAGE_COUNT][LINK_FORMATS];
    bool lossy[STORAGE_COUNT][LINK_FORMATS];
} link_copies;

typedef struct {
    view view;
    int reals;
    size_t bytes; /* that are read of one link */
} packed_links;

/* The links in the fewest reals, not under `fewest`, that are lossless. `copies` starts zeroed, and must
 * be released whenever the links change. */
packed_links find_packed_links(link_copies *copies, const gauge *gauge, int storage, int fewest);
void link_copies_release(link_copies *copies);
