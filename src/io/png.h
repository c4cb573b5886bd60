#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

// `pixels` are RGBA, a byte for each channel. The error's message is only the cause, with no path.
bool write_png(FILE *stream, const void *pixels, uint32_t width, uint32_t height, Error *error);
