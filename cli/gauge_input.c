#include "gauge_input.h"

bool read_gauge_file(session *session, const trefoil_read_options *options, const char *path,
                     trefoil_gauge **gauge)
{
    session->subject = NULL; /* the reader's messages name the file themselves */
    bool read = session_check(session, trefoil_gauge_read(session->context, path, options, gauge));
    session->subject = path;
    return read;
}

exit_status for_each_gauge_file(const input_settings *input, operand_list paths, gauge_task *task,
                                const void *settings)
{
    session session;
    bool opened = session_open(&session, &input->session);
    exit_status status = status_of(opened);
    for (int i = 0; opened && i < paths.count; i++) {
        const char *path = paths.words[i];
        trefoil_gauge *gauge = NULL;
        bool read = read_gauge_file(&session, &input->read, path, &gauge);
        status = worse_status(status, read ? task(&session, gauge, path, settings) : STATUS_FAILED);
        trefoil_gauge_destroy(gauge);
    }
    session_close(&session);
    return status;
}
