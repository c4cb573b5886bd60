#include "io/terminal.h"

#include <sys/ioctl.h>

bool terminal_size(FILE *stream, int *columns, int *rows) {
  struct winsize size;
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
    return false;
  *columns = size.ws_col;
  *rows = size.ws_row;
  return true;
}
