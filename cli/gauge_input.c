#include "gauge_input.h"

exit_status for_each_gauge_file(const input_settings *input, operand_list paths, gauge_task *task,
                                const void *settings)
{
    session session;
    bool opened = session_open(&session, &input->session);
    exit_status status = status_of(opened);
    for (int i = 0; opened && i < paths.count; i++) {
        const char *path = paths.words[i];
        trefoil_gauge *gauge = NULL;
        session.subject = NULL; /* the reader's messages name the file themselves */
        bool read = session_check(&session, trefoil_gauge_read(session.context, path, &input->read, &gauge));
        session.subject = path;
        status = worse_status(status, read ? task(&session, gauge, path, settings) : STATUS_FAILED);
        trefoil_gauge_destroy(gauge);
    }
    session_close(&session);
    return status;
}
