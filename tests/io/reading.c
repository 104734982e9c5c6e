#include "reading.h"

#include <stdio.h>
#include <string.h>

enum { WARNINGS_ROOM = 1 << 14 };

trefoil_read_options reading_with_dims(reference_lattice lattice)
{
    trefoil_read_options options = plain_reading;
    memcpy(options.dims, lattice.extent, sizeof options.dims);
    return options;
}

trefoil_read_options lenient_reading(void)
{
    trefoil_read_options options = plain_reading;
    options.ignore_checks = true;
    return options;
}

static void release_gauge(void *gauge) { trefoil_gauge_destroy(gauge); }

trefoil_gauge *read_path(const char *path, trefoil_read_options options)
{
    trefoil_gauge *gauge = NULL;
    assert_ok(trefoil_gauge_read(test_context(), path, &options, &gauge));
    return keep(gauge, release_gauge);
}

static trefoil_file_info info_of(const trefoil_gauge *gauge)
{
    const trefoil_file_info *info = trefoil_gauge_file_info(gauge);
    assert_that(info, "a field that was just read has no file info");
    return *info;
}

trefoil_file_info assert_reads_with(blob file, trefoil_read_options options, reference_gauge links)
{
    const size_t mark = keep_mark();
    const trefoil_gauge *gauge = read_path(blob_save(file), options);
    const trefoil_file_info info = info_of(gauge);
    const reference_gauge found = download_gauge(gauge);
    assert_memory_equal(found.lattice.extent, links.lattice.extent, sizeof links.lattice.extent);
    assert_blobs_equal(stored_links(found, info.bits, 3, BIG), stored_links(links, info.bits, 3, BIG));
    release_since(mark);
    return info;
}

trefoil_file_info assert_reads(blob file, reference_gauge links)
{
    return assert_reads_with(file, plain_reading, links);
}

static void assert_holds(const char *text, const char *words)
{
    assert_that(strstr(text, words), "\"%s\" lacks \"%s\"", text, words);
}

void assert_path_refused(const char *path, trefoil_read_options options, trefoil_status status,
                         const char *words)
{
    trefoil_gauge *gauge = NULL;
    size_t used[2]; /* the first attempt may grow the context's scratch memory */
    for (int attempt = 0; attempt < COUNT(used); attempt++) {
        assert_fails(trefoil_gauge_read(test_context(), path, &options, &gauge), status, words);
        assert_holds(trefoil_context_message(test_context()), path);
        assert_null(gauge);
        used[attempt] = memory_used();
    }
    assert_int_equal(used[1], used[0]);
}

void assert_unreadable(blob file, const char *words)
{
    const size_t mark = keep_mark();
    const char *path = blob_save(file);
    assert_path_refused(path, plain_reading, TREFOIL_ERROR_FILE, words);
    assert_path_refused(path, lenient_reading(), TREFOIL_ERROR_FILE, words);
    release_since(mark);
}

trefoil_file_info assert_fails_check(blob file, const char *words)
{
    const size_t mark = keep_mark();
    const char *path = blob_save(file);
    assert_path_refused(path, plain_reading, TREFOIL_ERROR_FILE, words);
    assert_path_refused(path, plain_reading, TREFOIL_ERROR_FILE, "--ignore-checks");
    const char *warnings = collect_warnings();
    const trefoil_file_info info = info_of(read_path(path, lenient_reading()));
    assert_holds(warnings, words);
    assert_holds(warnings, path);
    release_since(mark);
    return info;
}

static void append_warning(void *warnings, const char *message)
{
    const size_t length = strlen(warnings);
    (void)snprintf((char *)warnings + length, WARNINGS_ROOM - length, "%s\n", message);
}

const char *collect_warnings(void)
{
    trefoil_context_options options = backend_options();
    options.warning = append_warning;
    options.user = kept_memory(WARNINGS_ROOM, 1);
    use_own_context(&options);
    return options.user;
}

static bool refuse_to_go_on(void *user, const char *task, double fraction)
{
    (void)user;
    (void)fraction;
    return !strstr(task, "links");
}

void interrupt_at_once(void)
{
    trefoil_context_options options = backend_options();
    options.progress = refuse_to_go_on;
    use_own_context(&options);
}
