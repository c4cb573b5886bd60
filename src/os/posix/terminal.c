#include "os/terminal.h"

#include "base/numbers.h"
#include "base/text.h"

#include <stdlib.h>
#include <sys/ioctl.h>

// The program has seldom called setlocale, so only the environment knows.
static bool is_locale_utf8(void) {
  static const char *const VARIABLES[] = {"LC_ALL", "LC_CTYPE", "LANG"};
  for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
    const char *locale = getenv(VARIABLES[i]);
    if (locale && locale[0])
      return contains_in_any_case(locale, "utf-8") || contains_in_any_case(locale, "utf8");
  }
  return false;
}

bool terminal_open(FILE *stream, Terminal *terminal) {
  struct winsize size;
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
    return false;
  *terminal = (Terminal){size.ws_col, size.ws_row, is_locale_utf8()};
  return true;
}
