// The syntax tree. It is never changed once parsed, so several compilations can read one.
#pragma once

#include "compiler/compilation.h"
#include "model/modes.h"
#include "model/operator.h"

// Each with its children in order. One in [brackets] may be NULL.
typedef enum {
  NODE_INTEGER, // .integer, .suffix, .is_pattern
  NODE_REAL,    // .real, .suffix
  NODE_BOOL,    // .integer
  NODE_STRING,  // .name: the text, with escapes undone
  NODE_NAME,
  NODE_UNARY,  // operand; .op
  NODE_BINARY, // left, right; .op
  NODE_COMMA,  // left, right
  NODE_CHOICE, // condition, if true, if false
  NODE_ASSIGN, // target, value; .op is OPERATOR_NONE for `=`
  NODE_STEP,   // target; .op adds or subtracts; .is_postfix
  NODE_INDEX,  // base, [index]
  NODE_FIELD,  // base; .name
  NODE_METHOD, // object, arguments...; .name
  NODE_CALL,   // arguments...; .name, and .dimensions for an array's constructor
  NODE_LIST,   // items...: an initializer in braces

  NODE_TYPE,        // [struct that it defines]; .name, which may be "void"; .dimensions
  NODE_STRUCT,      // declarators of the fields...; .name
  NODE_DECLARATOR,  // type, [initializer]; .name, NULL for an unnamed parameter; .qualifiers;
                    // .dimensions: its own, and then its type's
  NODE_DECLARATION, // type, declarators...

  NODE_BLOCK,      // statements...
  NODE_EXPRESSION, // [expression]
  NODE_IF,         // condition, block, [block]
  NODE_LOOP,       // [statement that starts it], [condition], [step], block; .tests_last
  NODE_SWITCH,     // value, block
  NODE_CASE,       // [label], which is absent for `default`
  NODE_BREAK,
  NODE_CONTINUE,
  NODE_RETURN, // [value]

  NODE_FUNCTION, // type, [block], declarators of the parameters...; .name; .qualifiers. A prototype has no
                 // block.
  NODE_KERNEL, // NULL, block, declarators of the parameters...; .name; .dimensions: its tile, if it fixes one

  // In a plain shader, whose `main` is a kernel with the layout of `in`.
  NODE_INTERFACE, // declarators of the members...; .name; .qualifiers; .layout; .instance
  NODE_LAYOUT,    // a NODE_NAME for each item, whose child is its value if it has one
} NodeKind;

// The one field of the struct that stands for a buffer reference.
#define REFERENCE_FIELD "a buffer reference"

typedef enum {
  SUFFIX_NONE,
  SUFFIX_U,
  SUFFIX_L,
  SUFFIX_UL,
  SUFFIX_S,
  SUFFIX_US,
  SUFFIX_F,
  SUFFIX_LF,
  SUFFIX_HF,
} Suffix;

// Bits. Below these is one for each Role. A precision such as `highp` changes nothing, and has none.
enum {
  QUALIFIER_CONST = 1 << ROLE_COUNT,
  QUALIFIER_SHARED = 2 << ROLE_COUNT,
  QUALIFIER_PRECISE = 4 << ROLE_COUNT,
  // Only in a plain shader.
  QUALIFIER_BUFFER = 8 << ROLE_COUNT,
  QUALIFIER_READONLY = 16 << ROLE_COUNT,
  QUALIFIER_COHERENT = 32 << ROLE_COUNT,
  QUALIFIER_VOLATILE = 64 << ROLE_COUNT,
  QUALIFIER_INTRINSIC = 128 << ROLE_COUNT, // `spirv_instruction(...)` and its kin
};

// What an attribute such as [[unroll]] asks of a loop, or [[flatten]] of a branch.
typedef enum {
  CONTROL_ANY,
  CONTROL_UNROLL,
  CONTROL_DONT_UNROLL,
  CONTROL_FLATTEN,
  CONTROL_DONT_FLATTEN
} Control;

typedef struct Node Node;
typedef LIST(const Node *) NodeList;

struct Node {
  NodeKind kind;
  Operator op;
  Position at; // of its name or its operator, and otherwise of its first token
  const char *name;
  NodeList children;
  NodeList dimensions;           // outermost first, with NULL for `[]`
  const Node *layout, *instance; // or NULL. The second is a NODE_NAME, with any dimensions.
  union {
    uint64_t integer;
    double real; // the nearest double, or with SUFFIX_F the nearest float
  };
  Suffix suffix;
  Control control; // of a statement
  uint16_t qualifiers;
  uint16_t height; // of an expression's tree
  uint8_t axes;    // of a declarator or a type whose outermost dimension is a grid's, as in `[,]`; or 0
  bool is_pattern; // written in hexadecimal or octal
  bool is_postfix, tests_last;
};

typedef struct {
  NodeList declarations; // each a NODE_DECLARATION, a NODE_FUNCTION, a NODE_KERNEL or a NODE_INTERFACE
  Position end;
} Syntax;
