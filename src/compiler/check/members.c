// A shader's blocks and images: as its code sees them, and as its Interface shows them to the caller.
#include "compiler/check/shader.h"

#include "base/numbers.h"
#include "compiler/front/front.h"

static const Type *member_type(Checker *checker, const Node *declarator, bool is_last) {
  const NodeList *dimensions = &declarator->dimensions;
  if (!is_last || !dimensions->count || dimensions->items[0])
    return check_unbounded_type(checker, declarator, 0);
  return array_of(checker->c, check_unbounded_type(checker, declarator, 1), 0);
}

static bool is_last_member(const TopLevel *top) {
  return child(top->block, top->block->children.count - 1) == top->node;
}

Symbol *check_uniform(Checker *checker, const TopLevel *top) {
  Compilation *c = checker->c;
  const Node *node = top->node, *block = top->block;
  Symbol *symbol = NEW(c, Symbol);
  *symbol = (Symbol){.kind = SYMBOL_BLOCK, .name = top->name, .at = node->at};
  if (block && block->instance && block->instance->dimensions.count)
    fail(c, block->instance->at, "give each its own binding", "enki has no arrays of blocks, and '%s' is one",
         block->instance->name);
  if (block && node == block->instance)
    return symbol;

  uint16_t qualifiers = node->qualifiers | (block ? block->qualifiers : 0);
  symbol->kind = SYMBOL_MEMBER;
  symbol->member = top->member;
  symbol->is_coherent = qualifiers & QUALIFIER_COHERENT;
  symbol->is_volatile = qualifiers & QUALIFIER_VOLATILE;
  symbol->why_read_only = qualifiers & QUALIFIER_READONLY           ? "it is declared readonly"
                          : block && qualifiers >> ROLE_UNIFORM & 1 ? "it is in a uniform block"
                                                                    : NULL;
  ImageType image;
  if (block) {
    symbol->type = member_type(checker, node, is_last_member(top));
    refuse_references(c, node->at, symbol->type);
  } else if (!read_image_type(child(node, 0)->name, &image)) {
    refuse_if_unsupported(checker, child(node, 0));
    fail(c, node->at, "put it in a uniform block, or in one with layout(push_constant)",
         "Vulkan has no uniform outside a block, but for an image");
  } else if (node->dimensions.count) {
    fail(c, node->at, "give each its own binding", "enki has no arrays of images, and '%s' is one",
         node->name);
  } else {
    symbol->type = image_reference(c, &image);
    symbol->is_image = true;
  }
  return symbol;
}

const Node *member_name(Checker *checker, const Node *node) {
  Compilation *c = checker->c;
  const Node *base = child(node, 0);
  const Symbol *instance = base->kind == NODE_NAME ? look_up(checker, base).variable : NULL;
  if (!instance || instance->kind != SYMBOL_BLOCK)
    return NULL;
  Node *name = NEW(c, Node);
  *name = (Node){.kind = NODE_NAME, .at = node->at, .name = format(c, "%s.%s", base->name, node->name)};
  return name;
}

// The later of two words in a layout, or else `otherwise`.
static int last_of(const Node *layout, const char *const *words, int otherwise) {
  for (uint32_t i = 0; layout && i < layout->children.count; i++)
    for (int word = 0; words[word]; word++)
      otherwise = strcmp(child(layout, i)->name, words[word]) == 0 ? word : otherwise;
  return otherwise;
}

static Packing packing_of(Checker *checker, const Node *block, const Node *member) {
  static const char *const RULES[] = {
      [RULE_STD140] = "std140", [RULE_STD430] = "std430", [RULE_SCALAR] = "scalar", NULL};
  static const char *const ORDERS[] = {"column_major", "row_major", NULL};
  bool is_padded = block->qualifiers >> ROLE_UNIFORM & 1 && !layout_item(block->layout, "push_constant");
  int64_t alignment =
      layout_number(checker, member->layout, "align", layout_number(checker, block->layout, "align", 1));
  return (Packing){.rule = last_of(block->layout, RULES, is_padded ? RULE_STD140 : RULE_STD430),
                   .is_row_major = last_of(member->layout, ORDERS, last_of(block->layout, ORDERS, 0)),
                   .offset = layout_number(checker, member->layout, "offset", -1),
                   .alignment = (uint32_t)larger((uint64_t)alignment, 1)};
}

static InterfaceBlock *start_block(Checker *checker, Interface *interface, const TopLevel *first) {
  const Node *node = first->block;
  InterfaceBlock *block = &interface->blocks[interface->block_count++];
  int64_t binding = layout_number(checker, node->layout, "binding", -1);
  *block = (InterfaceBlock){.name = node->name,
                            .instance = node->instance ? node->instance->name : NULL,
                            .first = first->member,
                            .count = node->children.count,
                            .binding = binding < 0
                                           ? -(int64_t)interface->block_count
                                           : layout_number(checker, node->layout, "set", 0) << 31 | binding,
                            .is_uniform = node->qualifiers >> ROLE_UNIFORM & 1};
  return block;
}

typedef struct {
  Meaning meaning;
  int priority;
} Claim;

// The shader's own names come first, then those of its blocks, and last the bare names of instances' members.
static void claim_name(Compilation *c, Interface *interface, const char *name, Meaning meaning,
                       int priority) {
  Claim **known = (Claim **)slot_of(c, &interface->meanings, name, strlen(name));
  if (!*known) {
    *known = NEW(c, Claim);
    **known = (Claim){meaning, priority};
    return;
  }
  Meaning *first = &(*known)->meaning;
  if ((*known)->priority == priority && !first->problem)
    first->problem =
        meaning.member ? format(c, "%s or %s", first->member->name, meaning.member->name) : "several blocks";
}

static void claim_names(Compilation *c, Interface *interface) {
  for (int priority = 0; priority < 3; priority++) {
    for (const InterfaceBlock *block = interface->blocks; block < interface->blocks + interface->block_count;
         block++) {
      const char *name = priority == 0 ? block->instance : priority == 1 ? block->name : NULL;
      if (name)
        claim_name(c, interface, name, (Meaning){.block = block}, priority);
    }
    for (const Member *member = interface->members; member < interface->members + interface->member_count;
         member++) {
      const char *dot = strchr(member->name, '.');
      if (priority == 0 || (priority == 2 && dot))
        claim_name(c, interface, priority == 0 ? member->name : dot + 1, (Meaning){.member = member},
                   priority);
    }
  }
}

Interface *describe_interface(Checker *checker, TypeTable *types) {
  Compilation *c = checker->c;
  const TopLevels *members = &checker->declarations->members;
  Interface *interface = NEW(c, Interface);
  *interface = (Interface){.member_count = members->count,
                           .members = NEW_ARRAY(c, Member, members->count),
                           .blocks = NEW_ARRAY(c, InterfaceBlock, members->count)};
  memcpy(interface->tile, checker->tile, sizeof interface->tile);
  Packing *packings = NEW_ARRAY(c, Packing, members->count);
  for (uint32_t i = 0; i < members->count; i++) {
    const TopLevel *top = members->items[i];
    Member *member = &interface->members[i];
    member->name = top->name;
    if (!top->block) {
      describe_image(checker, top->node, member);
      continue;
    }
    bool is_first = i == 0 || members->items[i - 1]->block != top->block;
    member->block = is_first ? start_block(checker, interface, top) : member[-1].block;
    member->type = member_type(checker, top->node, is_last_member(top));
    packings[i] = packing_of(checker, top->block, top->node);
  }
  // The checker has finished, so `types` may grow.
  for (InterfaceBlock *block = interface->blocks; block < interface->blocks + interface->block_count;
       block++) {
    uint32_t alignment = 1;
    for (uint32_t i = block->first; i < block->first + block->count; i++) {
      Member *member = &interface->members[i];
      const Type *type = member->type = or_no_memory(c, type_import(types, member->type));
      member->kind = type->shape != SHAPE_ARRAY ? MEMBER_ONE : type->count ? MEMBER_FIXED : MEMBER_OPEN;
      member->element = member->kind == MEMBER_ONE ? type : type->element;
      member->count = member->kind == MEMBER_ONE ? 1 : type->count;
      place_member(c, members->items[i]->node->at, packings[i], member, block, &alignment);
    }
  }
  claim_names(c, interface);
  return interface;
}
