#include "model/records.h"

#include "base/numbers.h"

#define SCALAR_uint32_t SCALAR_UINT
#define SCALAR_int32_t SCALAR_INT
#define SCALAR_uint64_t SCALAR_UINT64
#define SCALAR_int64_t SCALAR_INT64

#define FIELD_MANY(record, type, name, count) {#name, &VECTOR_TYPES[SCALAR_##type][(count)-1], 0},
#define FIELD_ONE(record, type, name) FIELD_MANY(record, type, name, 1)
#define FIELDS_OF(record)                                                                                    \
  static const Field record##_fields[] = {record##_FIELDS(FIELD_ONE, FIELD_MANY, record)};
RECORDS(FIELDS_OF)

const Type *record_type(TypeTable *table, const char *name) {
#define RECORD_ROW(record) {#record, record##_fields, COUNT_OF(record##_fields)},
  static const struct {
    const char *name;
    const Field *fields;
    uint32_t count;
  } ROWS[] = {RECORDS(RECORD_ROW)};
  for (size_t i = 0; i < COUNT_OF(ROWS); i++)
    if (strcmp(ROWS[i].name, name) == 0)
      return type_struct(table, name, ROWS[i].fields, ROWS[i].count);
  return NULL;
}

uint32_t shared_number(const char *name) {
#define NUMBER_IF_NAMED(own, value) strcmp(#own, name) == 0 ? (value):
  return SHARED_NUMBERS(NUMBER_IF_NAMED) 0;
}

uint32_t reciprocal_of(uint32_t divisor) {
  return divisor ? (uint32_t)divide_up((uint64_t)1 << (31 + log2_up(divisor)), divisor) : 0;
}
