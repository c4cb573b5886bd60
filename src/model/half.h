// IEEE 754's 16-bit floats, which C11 lacks.
#pragma once

#include <stdint.h>

// Rounds to the nearest, and from a tie to the even one.
uint16_t half_bits(double value);

double half_value(uint16_t bits);
