#pragma once

#include <stdbool.h>
#include <stdio.h>

// False unless the stream is a terminal. The sizes are 0 if the terminal does not say.
bool terminal_size(FILE *stream, int *columns, int *rows);
