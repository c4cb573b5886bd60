#include "model/limits.h"

#define LIMIT_ROW(name, most, words) {most, words},
const LimitInfo LIMIT_INFO[LIMIT_COUNT] = {LIMITS(LIMIT_ROW)};
