/* What a store holds for one gauge file: its results are NAME/0, NAME/1 and so on.
 *
 * NAME is the last part of the file's path or, if another file has that, the whole path with ~ for each
 * slash. A file is known again by its checksum or, without reading it, by its path, size and time of change.
 * Functions that return false have said why, and do so on every rank. */
#pragma once

#include "commands.h"
#include "store.h"

enum { SHORT_NAME, LONG_NAME, NAMES };

typedef struct {
    const session *session;
    trefoil_results *store;
    int count; /* of results, once the file is finished */
    json_t *names[NAMES];
    const char *name; /* one of those, once it is chosen */
    json_t *identity; /* `file`, `file_bytes`, `file_modified` and, once it is read, `checksum` */
    json_t *stored;   /* for each result its single values, or null */
} ledger;

/* Looks for the file without reading it. Close the ledger even if this fails. */
bool ledger_open(ledger *ledger, const session *session, trefoil_results *store, int count, const char *path);
void ledger_close(ledger *ledger);

/* Looks for it again by its links, and chooses its name. Refuses a file that has changed since its results
 * were stored. `paths` are those of the whole run. */
bool ledger_identify(ledger *ledger, const trefoil_gauge *gauge, const char *path, operand_list paths);

/* Null unless that result was there before this run came to the file. */
const json_t *ledger_stored(const ledger *ledger, int index);
bool ledger_is_finished(const ledger *ledger);

/* Whether any of those fell short. */
exit_status ledger_status(const ledger *ledger);

/* Stores the result with the file's identity, and with `converged`: whether every `status` in it says so,
 * but that of `deflation`, on which nothing depends. */
bool ledger_add(const ledger *ledger, int index, json_t *result);
