#include "os/terminal.h"

#include <windows.h>

// The stream may belong to another C runtime, so it is only compared.
bool terminal_open(FILE *stream, Terminal *terminal) {
  if (stream != stdout && stream != stderr)
    return false;
  HANDLE console = GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD mode;
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (!GetConsoleMode(console, &mode) || !GetConsoleScreenBufferInfo(console, &screen) ||
      !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
    return false;
  *terminal = (Terminal){screen.srWindow.Right - screen.srWindow.Left + 1,
                         screen.srWindow.Bottom - screen.srWindow.Top + 1, GetConsoleOutputCP() == CP_UTF8};
  return true;
}
