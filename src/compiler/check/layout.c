// Where a block's members lie in its bytes, by the rules std140, std430 and scalar.
#include "compiler/check/shader.h"

#include "base/numbers.h"

typedef struct {
  const Type *type; // its parts have their declared offsets; its own size is still enki's
  uint64_t size;    // to the end of its last scalar, or of its padding
  uint32_t alignment;
} Laid;

typedef struct {
  Compilation *c;
  Position at;
  Packing packing;
  Table known; // a struct can hold another many times over
} Packer;

static Type *copy_of(Compilation *c, const Type *type) {
  return memcpy(NEW(c, Type), type, sizeof *type);
}

static const Type *with_size(const Packer *packer, const Type *type, uint64_t size) {
  if (size > INT32_MAX)
    fail_as(packer->c, ERROR_LIMIT, packer->at, NULL, "this takes more than 2^31 - 1 bytes");
  if (type->size == size)
    return type;
  Type *sized = copy_of(packer->c, type);
  sized->size = (uint32_t)size;
  return sized;
}

static const Type *with_element(Compilation *c, const Type *type, const Type *element) {
  if (type->element == element)
    return type;
  Type *spread = copy_of(c, type);
  spread->element = element;
  return spread;
}

// Of an array or a struct whose parts need this much.
static uint32_t outer_alignment(const Packer *packer, uint32_t alignment) {
  return packer->packing.rule == RULE_STD140 ? (uint32_t)larger(alignment, 16) : alignment;
}

static Laid lay_out(Packer *packer, const Type *type);

// One element of an array, with its stride as its size.
static Laid lay_out_element(Packer *packer, const Type *element) {
  Laid laid = lay_out(packer, element);
  laid.alignment = outer_alignment(packer, laid.alignment);
  laid.size = round_up(laid.size, laid.alignment);
  laid.type = with_size(packer, laid.type, laid.size);
  return laid;
}

// The columns are one scalar apart, and the scalars of each are a row apart.
static Laid lay_out_rows(Packer *packer, const Type *matrix) {
  const Type *scalar = type_scalar(matrix);
  Laid row = lay_out_element(packer, type_vector(scalar, matrix->count));
  const Type *column = with_element(packer->c, matrix->element, with_size(packer, scalar, row.size));
  return (Laid){with_element(packer->c, matrix, with_size(packer, column, scalar->size)),
                row.size * matrix->element->count, row.alignment};
}

static Laid lay_out_struct(Packer *packer, const Type *type) {
  Field *fields = NEW_ARRAY(packer->c, Field, type->count);
  Laid whole = {.type = type, .alignment = outer_alignment(packer, 1)};
  bool is_same = true;
  for (uint32_t i = 0; i < type->count; i++) {
    Laid part = lay_out(packer, type->fields[i].type);
    fields[i] = (Field){type->fields[i].name, part.type, (uint32_t)round_up(whole.size, part.alignment)};
    is_same &= part.type == type->fields[i].type && fields[i].offset == type->fields[i].offset;
    whole.size = fields[i].offset + part.size;
    whole.alignment = (uint32_t)larger(whole.alignment, part.alignment);
  }
  if (packer->packing.rule != RULE_SCALAR)
    whole.size = round_up(whole.size, whole.alignment);
  if (!is_same) {
    Type *moved = copy_of(packer->c, type);
    moved->fields = fields;
    whole.type = moved;
  }
  return whole;
}

static Laid lay_out(Packer *packer, const Type *type) {
  if (type->shape == SHAPE_SCALAR || type->shape == SHAPE_VECTOR) {
    uint32_t scalars = packer->packing.rule == RULE_SCALAR ? 1 : 1U << log2_up(type_components(type));
    return (Laid){type, type->size, scalars * type->alignment};
  }
  if (type->shape == SHAPE_MATRIX && packer->packing.is_row_major)
    return lay_out_rows(packer, type);
  if (type->shape != SHAPE_STRUCT) {
    Laid element = lay_out_element(packer, type->element);
    uint64_t size = element.size * type->count;
    // Under the scalar rule, what follows an array may start in its last element's padding.
    if (packer->packing.rule == RULE_SCALAR && type->count > 0)
      size -= element.size - lay_out(packer, type->element).size;
    return (Laid){with_element(packer->c, type, element.type), size, element.alignment};
  }
  Laid *known = table_find(&packer->known, (const void *)&type, sizeof(Type *));
  if (!known) {
    known = NEW(packer->c, Laid);
    *known = lay_out_struct(packer, type);
    *slot_of(packer->c, &packer->known, (const void *)&type, sizeof(Type *)) = known;
  }
  return *known;
}

void place_member(Compilation *c, Position at, Packing packing, Member *member, InterfaceBlock *block,
                  uint32_t *alignment) {
  Packer packer = {c, at, packing, {0}};
  Laid laid = lay_out(&packer, member->type);
  uint64_t start = packing.offset < 0 ? round_up(block->size, laid.alignment) : (uint64_t)packing.offset;
  if (start < block->size || start % member->type->alignment != 0)
    fail(c, at, NULL, "the offset of '%s' must be a multiple of %u, and at least %u", member->name,
         member->type->alignment, block->size);
  start = round_up(start, packing.alignment);
  *alignment = outer_alignment(&packer, (uint32_t)larger(*alignment, laid.alignment));
  member->declared = member->kind == MEMBER_ONE ? laid.type : laid.type->element;
  member->offset = (uint32_t)start;
  block->padded_size = with_size(&packer, TYPE_UINT, round_up(start + laid.size, *alignment))->size;
  block->size = (uint32_t)(start + laid.size);
}
