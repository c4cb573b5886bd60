#pragma once

#include <stdbool.h>

// Calls `work` with this thread in the C locale. Gives false, without calling it, if memory runs out.
bool run_in_c_locale(void (*work)(void *data), void *data);
