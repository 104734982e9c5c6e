#include "refusal.h"

bool is_taken(trefoil_status status, const char *path)
{
    if (status == TREFOIL_OK) return true;
    assert_fails(status, TREFOIL_ERROR_FILE, path);
    const char *message = trefoil_context_message(test_context());
    for (const char *at = message; *at; at++)
        assert_that((unsigned char)*at >= ' ', "\"%s\" has a control character", message);
    return false;
}
