/* Commands that work through a list of gauge files. */
#pragma once

#include "arguments.h"
#include "commands.h"
#include "session.h"

typedef exit_status gauge_task(session *session, trefoil_gauge *gauge, const char *path,
                               const void *settings);

typedef struct {
    session_settings session;
    trefoil_read_options read;
} input_settings;

#define INPUT_DEFAULTS                          \
    {                                           \
        SESSION_DEFAULTS, TREFOIL_READ_DEFAULTS \
    }

/* Reads the file, and makes it the subject of the session's messages. If it is false it has said why. */
bool read_gauge_file(session *session, const trefoil_read_options *options, const char *path,
                     trefoil_gauge **gauge);

/* Runs the task on each file, all in one session. A bad file is reported and skipped. */
exit_status for_each_gauge_file(const input_settings *input, operand_list paths, gauge_task *task,
                                const void *settings);
