/* The file of --results. Functions that return false have said why, and do so on every rank. */
#pragma once

#include "arguments.h"
#include "session.h"

typedef struct {
    const char *path; /* may be null */
    bool accept_changes;
    json_t *parameters;
} store_settings;

option_group store_group(store_settings *settings);

/* Without a path *store is null: a store that holds nothing, and forgets what it is given. */
bool store_open(const session *session, const store_settings *settings, trefoil_results **store);
bool store_close(const session *session, trefoil_results *store);

/* Sets *found to a new object with the single values of that result, or to null if there is none. */
bool store_find(const session *session, trefoil_results *store, const char *name, json_t **found);

bool store_add(const session *session, trefoil_results *store, const char *name, const json_t *result);
