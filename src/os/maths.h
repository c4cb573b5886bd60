// strtod and fma, correctly rounded.
#pragma once

double read_double(const char *text, char **rest);

double multiply_add(double a, double b, double c);
