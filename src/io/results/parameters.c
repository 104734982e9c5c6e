#include "io/results/parameters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 200 };

static bool are_equal(json_t *a, json_t *b)
{
    if (json_is_number(a) && json_is_number(b) && json_typeof(a) != json_typeof(b))
        return json_number_value(a) == json_number_value(b);
    if (!json_is_array(a) || !json_is_array(b)) return json_equal(a, b);
    for (size_t i = 0; i < json_array_size(a); i++)
        if (!are_equal(json_array_get(a, i), json_array_get(b, i))) return false;
    return json_array_size(a) == json_array_size(b);
}

/* With 15 digits where those suffice, so that 0.1 looks as it was typed. */
static void print_value(FILE *stream, json_t *value)
{
    const size_t flags = JSON_ENCODE_ANY | JSON_COMPACT;
    char *text = json_dumps(value, flags | JSON_REAL_PRECISION(15));
    json_t *rounded = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (text && !are_equal(rounded, value)) {
        free(text);
        text = json_dumps(value, flags);
    }
    fprintf(stream, "%.*s%s", MOST_SHOWN, text ? text : "not given (or the default)",
            text && strlen(text) > MOST_SHOWN ? "..." : "");
    json_decref(rounded);
    free(text);
}

static void print_difference(FILE *stream, const char *key, json_t *stored, json_t *given)
{
    fprintf(stream, "%s%s was ", ftell(stream) ? "; " : "", key);
    print_value(stream, stored);
    fputs(", and is now ", stream);
    print_value(stream, given);
}

static int print_differences(FILE *stream, json_t *stored, json_t *given)
{
    const char *key;
    json_t *value;
    int count = 0;
    json_object_foreach (stored, key, value) {
        if (are_equal(value, json_object_get(given, key))) continue;
        print_difference(stream, key, value, json_object_get(given, key));
        count++;
    }
    json_object_foreach (given, key, value) {
        if (json_object_get(stored, key)) continue;
        print_difference(stream, key, NULL, value);
        count++;
    }
    return count;
}

bool require_same_parameters(report *report, json_t *stored, json_t *given)
{
    char differences[1024] = "";
    FILE *stream = fmemopen(differences, sizeof differences - 1, "w");
    if (!stream) return report_failure(report, TREFOIL_ERROR_MEMORY, "out of memory for the parameters");
    const int count = print_differences(stream, stored, given);
    fclose(stream);
    return count == 0 || report_failure(report, TREFOIL_ERROR_ARGUMENT,
                                        "its results were made with other parameters: %s", differences);
}
