// Storage images. To the rest of the compiler one is a grid of texels.
#include "compiler/check/shader.h"

#include "base/numbers.h"

// As in "rg16_snorm". NULL if the name is no format, or none for an image of this scalar.
static const Type *texel_of_format(const char *name, const Type *seen, bool *is_format) {
  static const struct {
    const char *ending;
    Scalar stored, seen;
  } ENDINGS[] = {
      {"32f", SCALAR_FLOAT, SCALAR_FLOAT},
      {"16f", SCALAR_HALF, SCALAR_FLOAT},
      {"16", SCALAR_UINT16, SCALAR_FLOAT},
      {"8", SCALAR_UINT8, SCALAR_FLOAT},
      {"16_snorm", SCALAR_INT16, SCALAR_FLOAT},
      {"8_snorm", SCALAR_INT8, SCALAR_FLOAT},
      {"32i", SCALAR_INT, SCALAR_INT},
      {"16i", SCALAR_INT16, SCALAR_INT},
      {"8i", SCALAR_INT8, SCALAR_INT},
      {"32ui", SCALAR_UINT, SCALAR_UINT},
      {"16ui", SCALAR_UINT16, SCALAR_UINT},
      {"8ui", SCALAR_UINT8, SCALAR_UINT},
      // No vec packs its components, so these are held unpacked.
      {"11f_g11f_b10f", SCALAR_FLOAT, SCALAR_FLOAT},
      {"10_a2", SCALAR_FLOAT, SCALAR_FLOAT},
      {"10_a2ui", SCALAR_UINT, SCALAR_UINT},
  };
  size_t letters = strspn(name, "rgba");
  for (size_t i = 0; letters > 0 && letters <= 4 && i < COUNT_OF(ENDINGS); i++) {
    const char *ending = ENDINGS[i].ending;
    if (strcmp(name + letters, ending) != 0)
      continue;
    *is_format = true;
    uint32_t components = (uint32_t)letters + (strstr(ending, "_g") ? 2 : strstr(ending, "_a") ? 1 : 0);
    bool suits = VECTOR_TYPES[ENDINGS[i].seen] == seen && components <= 4;
    return suits ? type_vector(VECTOR_TYPES[ENDINGS[i].stored], components) : NULL;
  }
  return NULL;
}

void describe_image(Checker *checker, const Node *declarator, Member *image) {
  ImageType type;
  read_image_type(child(declarator, 0)->name, &type);
  image->kind = MEMBER_IMAGE;
  image->axes = type.axes > 1 ? type.axes : 0;
  image->type = image->element = type_vector(type.scalar, 4);
  for (uint32_t i = 0; declarator->layout && i < declarator->layout->children.count; i++) {
    const Node *item = child(declarator->layout, i);
    bool is_format = false;
    const Type *texel = texel_of_format(item->name, type.scalar, &is_format);
    if (is_format && !texel)
      fail(checker->c, item->at, NULL, "a %s cannot have the format %s", type.name, item->name);
    image->format = texel ? item->name : image->format;
    image->element = texel ? texel : image->element;
  }
}

static Expr *image_argument(Checker *checker, const Node *node, ImageType *type) {
  Expr *image = child(node, 0) ? checker->expression(checker, child(node, 0)) : NULL;
  if (!image || !is_image(image, type))
    fail(checker->c, node->at, NULL, "the first argument of %s must be an image", node->name);
  return image;
}

// As one scalar, which is how an atomic sees it.
static Expr *texel_expr(Checker *checker, const Node *node, Expr *image, const ImageType *type) {
  Compilation *c = checker->c;
  Expr *position = convert_implicitly(c, check_value(checker, child(node, 1)),
                                      type_vector(TYPE_INT, type->axes), " for a texel's position");
  Expr *texel = new_expr(c, EXPR_TEXEL, node->at, type->scalar, image, position);
  texel->root = image->root;
  return texel;
}

static Expr *image_atomic(Checker *checker, const Node *node) {
  ImageType type;
  Expr *image = image_argument(checker, node, &type);
  if (node->children.count < 2)
    check_argument_count(checker->c, node, node->children.count, 3);
  Node plain = *node;
  plain.name = format(checker->c, "atomic%s", node->name + strlen("imageAtomic"));
  plain.children = (NodeList){.items = node->children.items + 1, .count = node->children.count - 1};
  return atomic_function(checker, &plain, texel_expr(checker, node, image, &type));
}

Expr *image_function(Checker *checker, const Node *node) {
  static const char *const BY_ARGUMENTS[] = {"", "imageSize", "imageLoad", "imageStore"};
  Compilation *c = checker->c;
  if (strncmp(node->name, "imageAtomic", strlen("imageAtomic")) == 0)
    return image_atomic(checker, node);
  uint32_t count = COUNT_OF(BY_ARGUMENTS) - 1;
  while (count > 0 && strcmp(node->name, BY_ARGUMENTS[count]) != 0)
    count--;
  if (count == 0)
    return NULL;
  ImageType type;
  Expr *image = image_argument(checker, node, &type);
  check_argument_count(c, node, node->children.count, count);
  if (count == 1)
    return new_expr(c, type.sides > 1 ? EXPR_SIDES : EXPR_LENGTH, node->at, type_vector(TYPE_INT, type.sides),
                    image, NULL);
  Expr *texel = texel_expr(checker, node, image, &type);
  const Type *seen = type_vector(type.scalar, 4);
  if (count == 2)
    return new_expr(c, EXPR_IMAGE_LOAD, node->at, seen, texel, NULL);
  return new_expr(c, EXPR_IMAGE_STORE, node->at, NULL, as_target(c, texel),
                  convert_implicitly(c, check_value(checker, child(node, 2)), seen, " for this image"));
}
