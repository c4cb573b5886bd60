// What a plain shader declares for its caller to give, and how one call gives it.
#pragma once

#include "model/limits.h"
#include "model/type.h"

typedef enum {
  MEMBER_ONE,   // T x
  MEMBER_FIXED, // T xs[N]
  MEMBER_OPEN,  // T xs[]
  MEMBER_IMAGE,
} MemberKind;

typedef struct InterfaceBlock InterfaceBlock;

// A member of a block, or a storage image.
typedef struct {
  const char *name;            // as the shader writes it: "n", or "params.n"
  const InterfaceBlock *block; // NULL for an image
  MemberKind kind;
  const Type *type, *element; // of the whole, and of one of its elements. An image has only the second.
  uint32_t count;             // of elements; 0 if that is open

  // The element as its block lays it out, with its stride as its size. It is `element` itself if that has the
  // same layout, and otherwise is no real type: only its sizes and offsets count.
  const Type *declared;
  uint32_t offset; // in the block's bytes

  const char *format; // of an image, or NULL if it names none. Its element is then of four 32-bit numbers.
  uint8_t axes;       // of an image's vec, or 0 if that is flat

  bool is_reached, is_written; // by the shader's code
} Member;

struct InterfaceBlock {
  const char *name, *instance; // the second may be NULL
  uint32_t first, count;       // among the members
  uint32_t size, padded_size;  // with no elements in an open array: to the end of its members, and rounded up
  int64_t binding;             // the same in blocks that alias, and otherwise unique
  bool is_uniform;
};

// What a name among a call's arguments stands for.
typedef struct {
  const InterfaceBlock *block; // or else
  const Member *member;
  const char *problem; // if it could mean several things
} Meaning;

typedef struct {
  const char *name;
  uint32_t tile[3];
  bool is_tiled; // its cells may work together, so its workgroups run as they are
  uint32_t member_count, block_count;
  Member *members;
  InterfaceBlock *blocks;
  Table meanings;
} Interface;

typedef enum {
  GIVEN_AS_VALUE,    // in the argument block
  GIVEN_AS_ELEMENTS, // in enki's layout
  GIVEN_AS_BYTES,    // in another, which is the declared one
} GivenAs;

typedef struct {
  uint8_t as;
  bool is_aliased;                        // another member overlaps it, and one of the two is written
  uint8_t texel_scalar, texel_components; // of an image's vec
} GivenMember;

// All that a shader's parameters depend on. Each arrangement is a kernel of its own.
typedef struct {
  bool is_linear; // it is not tiled, and all its cells are in one row
  GivenMember members[MAX_MEMBERS];
} Arrangement;

// How many leading bytes of an Arrangement count.
static inline size_t arrangement_size(const Interface *interface) {
  return offsetof(Arrangement, members) + interface->member_count * sizeof(GivenMember);
}

static inline bool takes_values(const Member *member) {
  return member->kind < MEMBER_OPEN && !member->is_written;
}

// What it takes, in words.
const char *member_expects(const Member *member);

// How a member is taken to be given until a call says otherwise.
GivenMember usual_giving(const Member *member);

GivenMember given_as_texels(const Type *texel);

// Whether an image can be held in elements of this type.
bool holds_texels(const Member *image, const Type *type);
