#include "runtime/type.h"

#include <string.h>

// Every Vulkan host is little-endian, so a narrow integer is the first bytes of a wide one.

Number number_load(const Type *scalar, const void *bytes) {
  Number value = {0};
  if (scalar->number == NUMBER_FLOAT && scalar->size == sizeof(float)) {
    float narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    value.real = narrow;
    return value;
  }
  if (scalar->size == 4) // a constant size compiles to one load
    memcpy(&value, bytes, 4);
  else
    memcpy(&value, bytes, scalar->size);
  if (scalar->number == NUMBER_SIGNED) {
    uint64_t sign = (uint64_t)1 << (8 * scalar->size - 1);
    value.integer = (int64_t)(((uint64_t)value.integer ^ sign) - sign);
  }
  return value;
}

void number_store(const Type *scalar, Number value, void *bytes) {
  if (scalar->size != 4) {
    memcpy(bytes, &value, scalar->size);
  } else if (scalar->number == NUMBER_FLOAT) {
    float narrow = (float)value.real;
    memcpy(bytes, &narrow, 4);
  } else {
    memcpy(bytes, &value, 4);
  }
}
