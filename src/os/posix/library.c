#include "os/library.h"

#include <dlfcn.h>

void keep_library_loaded(void) {
  static char inside;
  Dl_info library;
  if (dladdr(&inside, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
