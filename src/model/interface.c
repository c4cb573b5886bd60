#include "model/interface.h"

const char *member_expects(const Member *member) {
  if (member->kind == MEMBER_ONE)
    return takes_values(member) ? "a Lua value or a GpuAtomic" : "a GpuAtomic, since the shader writes it";
  return takes_values(member) ? "a GpuVec or a list" : member->axes ? "a vec with a shape" : "a GpuVec";
}

GivenMember given_as_texels(const Type *texel) {
  Scalar scalar = 0;
  while (VECTOR_TYPES[scalar] != type_component(texel))
    scalar++;
  return (GivenMember){
      .as = GIVEN_AS_ELEMENTS, .texel_scalar = scalar, .texel_components = (uint8_t)type_components(texel)};
}

GivenMember usual_giving(const Member *member) {
  enum { LARGEST_USUAL_VALUE = 256 };
  if (member->kind == MEMBER_IMAGE)
    return given_as_texels(member->element);
  bool is_value =
      member->block->is_uniform && member->kind != MEMBER_OPEN && member->type->size <= LARGEST_USUAL_VALUE;
  return (GivenMember){.as = is_value ? GIVEN_AS_VALUE : GIVEN_AS_ELEMENTS};
}

bool holds_texels(const Member *image, const Type *type) {
  const Type *scalar = type_component(type), *seen = type_component(image->type);
  if (scalar->shape != SHAPE_SCALAR)
    return false;
  if (image->format)
    return type == image->element || type == type_with_scalar(image->element, seen);
  // A float is seen in a narrow integer as a fraction of its range.
  if (seen == TYPE_FLOAT)
    return scalar == TYPE_FLOAT || scalar->size < 4;
  return scalar->number == seen->number && scalar->size <= 4;
}
