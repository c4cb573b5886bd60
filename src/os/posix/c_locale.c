#include "os/c_locale.h"

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

bool run_in_c_locale(void (*work)(void *data), void *data) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain)
    return false;
  locale_t usual = uselocale(plain);
  work(data);
  uselocale(usual);
  freelocale(plain);
  return true;
}
