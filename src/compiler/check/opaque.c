// GLSL's opaque types. A shader can use storage images; the rest is refused by name where it is used.
#include "compiler/check/internal.h"

#include "base/numbers.h"

bool read_image_type(const char *name, ImageType *image) {
  static const ImageType KINDS[] = {{"image1D", NULL, 1, 1},      {"imageBuffer", NULL, 1, 1},
                                    {"image2D", NULL, 2, 2},      {"image2DRect", NULL, 2, 2},
                                    {"image1DArray", NULL, 2, 2}, {"image3D", NULL, 3, 3},
                                    {"image2DArray", NULL, 3, 3}, {"imageCube", NULL, 3, 2}};
  for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
    bool is_float = strcmp(name, KINDS[i].name) == 0;
    if (is_float || ((*name == 'i' || *name == 'u') && strcmp(name + 1, KINDS[i].name) == 0)) {
      *image = KINDS[i];
      image->name = name;
      image->scalar = is_float ? TYPE_FLOAT : *name == 'i' ? TYPE_INT : TYPE_UINT;
      return true;
    }
  }
  return false;
}

// An array of a struct that has the image's name, so that overloads tell images apart.
const Type *image_reference(Compilation *c, const ImageType *image) {
  const Field texel = {"its texel", image->scalar, 0};
  return array_of(c, or_no_memory(c, type_struct(&c->types, image->name, &texel, 1)), 0);
}

bool is_image(const Expr *expr, ImageType *image) {
  return expr->kind == EXPR_SYMBOL && expr->symbol->is_image &&
         read_image_type(expr->type->element->name, image);
}

static bool starts_with(const char *name, const char *start) {
  return strncmp(name, start, strlen(start)) == 0;
}

bool is_opaque_name(const char *name) {
  static const char *const KINDS[] = {"sampler", "image", "texture"};
  static const char *const SHAPES[] = {"1D", "2D", "3D", "Cube", "Buffer"};
  if (strcmp(name, "sampler") == 0 || strcmp(name, "samplerShadow") == 0)
    return true;
  for (const char *rest = name; rest <= name + (*name == 'i' || *name == 'u'); rest++)
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
      for (size_t shape = 0; shape < COUNT_OF(SHAPES); shape++)
        if (starts_with(rest, KINDS[kind]) && starts_with(rest + strlen(KINDS[kind]), SHAPES[shape]))
          return true;
  return false;
}

void refuse_if_unsupported(Checker *checker, const Node *node) {
  static const struct {
    const char *feature, *starts[6];
  } FEATURES[] = {
      {"samplers", {"sampler", "isampler", "usampler", "texture", "texelFetch"}},
      {"cooperative matrices", {"coopmat", "coopMat", "fcoopmat", "icoopmat", "ucoopmat"}},
      {"cooperative vectors", {"coopvec", "coopVec"}},
      {"tensors", {"tensor"}},
      {"ray queries", {"rayQuery", "accelerationStructure"}},
      {"bfloat16 or 8-bit floats", {"bfloat16", "bf16vec", "floate4m3", "floate5m2"}},
      {"64-bit images", {"i64image", "u64image"}},
      {"multisampled images", {"image2DMS", "iimage2DMS", "uimage2DMS"}},
      {"arrays of cube images", {"imageCubeArray", "iimageCubeArray", "uimageCubeArray"}},
  };
  for (size_t i = 0; checker->declarations->is_shader && i < COUNT_OF(FEATURES); i++)
    for (const char *const *start = FEATURES[i].starts; *start; start++)
      if (starts_with(node->name, *start))
        fail(checker->c, node->at,
             i == 0 ? "a storage image takes a vec with a shape, and imageLoad reads it" : NULL,
             "enki has no %s, and this uses %s", FEATURES[i].feature, node->name);
}

void refuse_references(Compilation *c, Position at, const Type *type) {
  type = type_innermost(type, NULL);
  if (type->fields && strcmp(type->fields->name, REFERENCE_FIELD) == 0)
    fail(c, at, "declare it as a buffer block with a binding",
         "enki has no buffer references, and '%s' is one", type->name);
}
