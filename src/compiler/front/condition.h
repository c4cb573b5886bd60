#pragma once

#include "compiler/front/macros.h"

// Whether the line of an #if, #ifdef, #ifndef or #elif holds. Its arithmetic wraps at 64 bits.
bool condition_holds(Macros *macros, const Token *directive, TokenSpan line);
