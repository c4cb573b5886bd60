#include "os/library.h"

#include <windows.h>

void keep_library_loaded(void) {
  static char inside;
  HMODULE library;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &inside,
                     &library);
}
