// Numbers as CSV holds them: with a decimal point, and the fewest digits that read back the same.
#pragma once

#include "model/type.h"

enum { CSV_NUMBER_ROOM = 32 };

// Returns the end of what it wrote, with no zero byte. A float never looks whole, and a bool is 0 or 1.
char *csv_put_number(char *text, const Type *scalar, Number number);
