#include "model/type.h"

#include "base/numbers.h"
#include "base/text.h"

#include <stdio.h>

#define VECTOR(scalar, kind, bytes, prefix, n)                                                               \
  { SHAPE_VECTOR, kind, prefix "vec" #n, (bytes) * (n), bytes, bytes, 1, n, &VECTOR_TYPES[scalar][0], NULL }
#define VECTORS(scalar, kind, bytes, name, prefix)                                                           \
  [scalar] = {{SHAPE_SCALAR, kind, name, bytes, bytes, bytes, 0, 0, NULL, NULL},                             \
              VECTOR(scalar, kind, bytes, prefix, 2),                                                        \
              VECTOR(scalar, kind, bytes, prefix, 3),                                                        \
              VECTOR(scalar, kind, bytes, prefix, 4)}

const Type VECTOR_TYPES[SCALAR_COUNT][4] = {
    VECTORS(SCALAR_BOOL, NUMBER_BOOL, 4, "bool", "b"),
    VECTORS(SCALAR_INT8, NUMBER_SIGNED, 1, "int8_t", "i8"),
    VECTORS(SCALAR_UINT8, NUMBER_UNSIGNED, 1, "uint8_t", "u8"),
    VECTORS(SCALAR_INT16, NUMBER_SIGNED, 2, "int16_t", "i16"),
    VECTORS(SCALAR_UINT16, NUMBER_UNSIGNED, 2, "uint16_t", "u16"),
    VECTORS(SCALAR_INT, NUMBER_SIGNED, 4, "int", "i"),
    VECTORS(SCALAR_UINT, NUMBER_UNSIGNED, 4, "uint", "u"),
    VECTORS(SCALAR_INT64, NUMBER_SIGNED, 8, "int64_t", "i64"),
    VECTORS(SCALAR_UINT64, NUMBER_UNSIGNED, 8, "uint64_t", "u64"),
    VECTORS(SCALAR_HALF, NUMBER_FLOAT, 2, "float16_t", "f16"),
    VECTORS(SCALAR_FLOAT, NUMBER_FLOAT, 4, "float", ""),
    VECTORS(SCALAR_DOUBLE, NUMBER_FLOAT, 8, "double", "d"),
};

#define MATRIX(scalar, bytes, name, columns, rows)                                                           \
  {                                                                                                          \
    SHAPE_MATRIX, NUMBER_FLOAT, name, (bytes) * (columns) * (rows), bytes, bytes, 2, columns,                \
        &VECTOR_TYPES[scalar][(rows)-1], NULL                                                                \
  }
#define MATRICES(s, bytes, p)                                                                                \
  {                                                                                                          \
    MATRIX(s, bytes, p "2", 2, 2), MATRIX(s, bytes, p "2x3", 2, 3), MATRIX(s, bytes, p "2x4", 2, 4),         \
        MATRIX(s, bytes, p "3x2", 3, 2), MATRIX(s, bytes, p "3", 3, 3), MATRIX(s, bytes, p "3x4", 3, 4),     \
        MATRIX(s, bytes, p "4x2", 4, 2), MATRIX(s, bytes, p "4x3", 4, 3), MATRIX(s, bytes, p "4", 4, 4)      \
  }

static const Type MATRIX_TYPES[3][9] = {MATRICES(SCALAR_HALF, 2, "f16mat"), MATRICES(SCALAR_FLOAT, 4, "mat"),
                                        MATRICES(SCALAR_DOUBLE, 8, "dmat")};

// The first alias of a scalar is also a prefix for its vectors and matrices.
static const char *const ALIASES[SCALAR_COUNT][2] = {
    [SCALAR_INT8] = {"i8"},
    [SCALAR_UINT8] = {"u8"},
    [SCALAR_INT16] = {"i16"},
    [SCALAR_UINT16] = {"u16"},
    [SCALAR_INT] = {"i32", "int32_t"},
    [SCALAR_UINT] = {"u32", "uint32_t"},
    [SCALAR_INT64] = {"i64", "isize"},
    [SCALAR_UINT64] = {"u64", "usize"},
    [SCALAR_HALF] = {"f16"},
    [SCALAR_FLOAT] = {"f32", "float32_t"},
    [SCALAR_DOUBLE] = {"f64", "float64_t"},
};

const Type *type_integer(NumberKind number, uint32_t size) {
  return VECTOR_TYPES[SCALAR_INT8 + 2 * log2_down(size) + (number == NUMBER_UNSIGNED)];
}

const Type *type_matrix(const Type *scalar, uint32_t columns, uint32_t rows) {
  return &MATRIX_TYPES[log2_down(scalar->size) - 1][(columns - 2) * 3 + rows - 2];
}

const Type *type_with_scalar(const Type *type, const Type *scalar) {
  return type->shape == SHAPE_MATRIX ? type_matrix(scalar, type->count, type->element->count)
                                     : type_vector(scalar, type_components(type));
}

const Type *type_innermost(const Type *type, uint32_t *count) {
  uint32_t total = 1;
  for (; type->shape == SHAPE_ARRAY; type = type->element)
    total *= type->count;
  if (count)
    *count = total;
  return type;
}

static uint64_t shared_layout(const Type *type, uint64_t *alignment) {
  if (type->shape == SHAPE_SCALAR || type->shape == SHAPE_VECTOR)
    return *alignment = (uint64_t)type->alignment << log2_up(type->count);
  if (type->element)
    return shared_layout(type->element, alignment) * type->count;
  uint64_t total = 0;
  *alignment = 1;
  for (uint32_t i = 0; i < type->count; i++) {
    uint64_t own, size = shared_layout(type->fields[i].type, &own);
    total = round_up(total, own) + size;
    *alignment = larger(*alignment, own);
  }
  return round_up(total, *alignment);
}

uint32_t type_scalar_count(const Type *type) {
  return type->shape == SHAPE_SCALAR ? 1 : type_scalars_before(type, type->count);
}

uint32_t type_scalars_before(const Type *type, uint32_t position) {
  uint32_t count = type->element ? position * type_scalar_count(type->element) : 0;
  for (uint32_t i = 0; type->fields && i < position; i++)
    count += type_scalar_count(type->fields[i].type);
  return count;
}

uint64_t type_shared_size(const Type *type) {
  uint64_t alignment;
  return shared_layout(type, &alignment);
}

static bool is_size_digit(char digit) {
  return digit >= '2' && digit <= '4';
}

// From "vec3", "mat2" or "mat2x4".
static const Type *shaped(const Type *scalar, const char *rest) {
  bool is_vector = strncmp(rest, "vec", 3) == 0;
  if (!(is_vector || (scalar->number == NUMBER_FLOAT && strncmp(rest, "mat", 3) == 0)) ||
      !is_size_digit(rest[3]))
    return NULL;
  uint32_t count = rest[3] - '0';
  if (!rest[4])
    return is_vector ? type_vector(scalar, count) : type_matrix(scalar, count, count);
  bool has_rows = !is_vector && rest[4] == 'x' && is_size_digit(rest[5]) && !rest[6];
  return has_rows ? type_matrix(scalar, count, rest[5] - '0') : NULL;
}

static int prefix_length(Scalar scalar) {
  return (int)(strlen(VECTOR_TYPES[scalar][1].name) - strlen("vec2"));
}

const Type *type_named(const char *name) {
  for (Scalar i = 0; i < SCALAR_COUNT; i++) {
    const Type *scalar = VECTOR_TYPES[i], *found = NULL;
    const char *const *aliases = ALIASES[i];
    if (strcmp(name, scalar->name) == 0 || (aliases[1] && strcmp(name, aliases[1]) == 0))
      return scalar;
    size_t length = aliases[0] ? strlen(aliases[0]) : 0;
    if (aliases[0] && strncmp(name, aliases[0], length) == 0)
      found = name[length] ? shaped(scalar, name + length) : scalar;
    else if (strncmp(name, scalar[1].name, prefix_length(i)) == 0)
      found = shaped(scalar, name + prefix_length(i));
    if (found)
      return found;
  }
  return NULL;
}

void type_each_name(void (*visit)(void *data, const char *name, const Type *type), void *data) {
  static const char *const SHAPES[] = {"vec2",   "vec3",   "vec4",   "mat2",   "mat3",
                                       "mat4",   "mat2x2", "mat2x3", "mat2x4", "mat3x2",
                                       "mat3x3", "mat3x4", "mat4x2", "mat4x3", "mat4x4"};
  for (Scalar i = 0; i < SCALAR_COUNT; i++) {
    const Type *scalar = VECTOR_TYPES[i];
    visit(data, scalar->name, scalar);
    for (int alias = 0; alias < 2 && ALIASES[i][alias]; alias++)
      visit(data, ALIASES[i][alias], scalar);
    for (size_t shape = 0; shape < COUNT_OF(SHAPES) && shaped(scalar, SHAPES[shape]); shape++) {
      char name[16];
      snprintf(name, sizeof name, "%.*s%s", prefix_length(i), scalar[1].name, SHAPES[shape]);
      visit(data, name, shaped(scalar, SHAPES[shape]));
      snprintf(name, sizeof name, "%s%s", ALIASES[i][0] ? ALIASES[i][0] : "b", SHAPES[shape]);
      visit(data, name, shaped(scalar, SHAPES[shape]));
    }
  }
}

static const Type *find(const TypeTable *table, const void *key, size_t size) {
  const Type *found = table->outer ? find(table->outer, key, size) : NULL;
  return found ? found : table_find(&table->types, key, size);
}

static const Type *keep(TypeTable *table, const void *key, size_t size, Type type) {
  Type *kept = arena_allocate(&table->arena, sizeof *kept);
  void **slot = kept && type.name ? table_slot(&table->types, &table->arena, key, size) : NULL;
  if (!slot)
    return NULL;
  *kept = type;
  return *slot = kept;
}

const Type *type_array(TypeTable *table, const Type *element, uint32_t count) {
  // A struct's key starts with its name, so never with a zero.
  const uint64_t key[] = {(uint64_t)count << 8, (uintptr_t)element};
  const Type *found = find(table, key, sizeof key);
  if (found)
    return found;
  size_t base = strcspn(element->name, "["), room = strlen(element->name) + sizeof "[4294967295]";
  char *name = arena_allocate(&table->arena, room);
  if (name) // a precision of 0 prints nothing for 0
    snprintf(name, room, "%.*s[%.0u]%s", (int)base, element->name, count, element->name + base);
  return keep(table, key, sizeof key,
              (Type){SHAPE_ARRAY, NUMBER_NONE, name, element->size * count, element->alignment,
                     element->grain, element->depth + 1, count, element, NULL});
}

// The names in `key`, each ended by a zero, serve as the struct's own.
static const Type *lay_out(TypeTable *table, const char *key, size_t size, const Field *given,
                           uint32_t count) {
  char *names = arena_allocate(&table->arena, size);
  Field *fields = arena_allocate(&table->arena, count * sizeof *fields);
  if (!names || !fields)
    return NULL;
  Type type = {SHAPE_STRUCT, NUMBER_NONE, memcpy(names, key, size), 0, 1, 8, 0, count, NULL, fields};
  for (uint32_t i = 0; i < count; i++) {
    const Type *own = given[i].type;
    names += strlen(names) + 1;
    fields[i] = (Field){names, own, (uint32_t)round_up(type.size, own->alignment)};
    type.size = fields[i].offset + own->size;
    type.alignment = (uint32_t)larger(type.alignment, own->alignment);
    type.grain = (uint32_t)smaller(type.grain, own->grain);
    type.depth = (uint32_t)larger(type.depth, own->depth + 1);
  }
  type.size = (uint32_t)round_up(type.size, type.alignment);
  return keep(table, key, size, type);
}

const Type *type_struct(TypeTable *table, const char *name, const Field *fields, uint32_t count) {
  size_t size = strlen(name) + 1;
  for (uint32_t i = 0; i < count; i++)
    size += strlen(fields[i].name) + 1 + sizeof(uintptr_t);
  Arena scratch = {0};
  char *key = arena_allocate(&scratch, size);
  if (!key)
    return NULL;
  char *end = put_text(key, name) + 1;
  for (uint32_t i = 0; i < count; i++)
    end = put_text(end, fields[i].name) + 1;
  for (uint32_t i = 0; i < count; i++)
    memcpy(end + i * sizeof(uintptr_t), &fields[i].type, sizeof(uintptr_t));
  const Type *found = find(table, key, size);
  found = found ? found : lay_out(table, key, size, fields, count);
  arena_free(&scratch);
  return found;
}

const Type *type_import(TypeTable *table, const Type *type) {
  if (type->shape == SHAPE_ARRAY) {
    const Type *element = type_import(table, type->element);
    return element ? type_array(table, element, type->count) : NULL;
  }
  if (type->shape != SHAPE_STRUCT)
    return type;
  Arena scratch = {0};
  Field *fields = arena_allocate(&scratch, type->count * sizeof *fields);
  for (uint32_t i = 0; fields && i < type->count; i++) {
    fields[i] = (Field){type->fields[i].name, type_import(table, type->fields[i].type), 0};
    fields = fields[i].type ? fields : NULL;
  }
  const Type *imported = fields ? type_struct(table, type->name, fields, type->count) : NULL;
  arena_free(&scratch);
  return imported;
}

void type_table_free(TypeTable *table) {
  arena_free(&table->arena);
  table->types = (Table){0};
}
