/* Ctrl-C, kill and hang-up end the command at once, except while it has a temporary file to remove. */
#pragma once

#include <stdbool.h>

void interrupt_defer(void);
bool interrupt_is_pending(void);

/* Collective. Ends the program by the signal that came to any rank since interrupt_defer(), if one did. */
void interrupt_allow(void);
