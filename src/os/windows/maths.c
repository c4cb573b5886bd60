// MinGW's strtod misrounds just below some powers of two, and its fma is not exact. So these are those of the
// runtime that Windows has had since version 10.
#include "os/maths.h"

#include "os/thread.h"

#include <windows.h>

static double (*system_strtod)(const char *, char **);
static double (*system_fma)(double, double, double);
static Once found = NOT_YET;

static void find_functions(void) {
  HMODULE runtime = LoadLibraryExA("ucrtbase.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  system_strtod = (void *)GetProcAddress(runtime, "strtod");
  system_fma = (void *)GetProcAddress(runtime, "fma");
}

double read_double(const char *text, char **rest) {
  run_once(&found, find_functions);
  return system_strtod(text, rest);
}

double multiply_add(double a, double b, double c) {
  run_once(&found, find_functions);
  return system_fma(a, b, c);
}
