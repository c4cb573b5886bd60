// The shim on Windows, where nothing is preloaded. It puts its functions into enki's table of imports.
#include "../shim.h"

#include <lauxlib.h>
#include <signal.h>
#include <string.h>
#include <windows.h>

static PHANDLER_ROUTINE control_handler;

static BOOL WINAPI note_handler(PHANDLER_ROUTINE handler, BOOL adds) {
  control_handler = handler;
  return SetConsoleCtrlHandler(handler, adds);
}

static BOOL WINAPI read_clock(LARGE_INTEGER *ticks) {
  LARGE_INTEGER ticks_a_second;
  QueryPerformanceFrequency(&ticks_a_second);
  QueryPerformanceCounter(ticks);
  ticks->QuadPart += shim.skipped_seconds * ticks_a_second.QuadPart;
  return TRUE;
}

// NULL if the shim has none.
static void *find_stand_in(const char *name) {
  HMODULE own;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (char *)&shim,
                     &own);
  return strcmp(name, "SetConsoleCtrlHandler") == 0     ? (void *)note_handler
         : strcmp(name, "QueryPerformanceCounter") == 0 ? (void *)read_clock
                                                        : (void *)GetProcAddress(own, name);
}

void stand_in_front(lua_State *L) {
  (void)luaL_dostring(L, "return (package.searchpath('enki.core', package.cpath))");
  char *core = (char *)LoadLibraryA(lua_tostring(L, -1));
  const IMAGE_NT_HEADERS *headers = (void *)(core + ((IMAGE_DOS_HEADER *)core)->e_lfanew);
  const IMAGE_IMPORT_DESCRIPTOR *library =
      (void *)(core + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
  for (; library->Name; library++) {
    void **slot = (void *)(core + library->FirstThunk);
    for (const ULONG_PTR *entry = (void *)(core + library->OriginalFirstThunk); *entry; entry++, slot++) {
      void *stand_in = find_stand_in(((IMAGE_IMPORT_BY_NAME *)(core + *entry))->Name);
      if (stand_in && VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &(DWORD){0}))
        *slot = stand_in;
    }
  }
}

void *find_real(const char *name) {
  return (void *)GetProcAddress(GetModuleHandleA("vulkan-1"), name);
}

// As Windows does: the latest handler first, and then the C runtime's.
void press_control_c(void) {
  if (!control_handler || !control_handler(CTRL_C_EVENT))
    raise(SIGINT);
}
