// What the checker's files share. Each calls only those listed before it, and reaches the rest through the
// two functions in the Checker.
#pragma once

#include "base/suggest.h"
#include "compiler/check/check.h"

// NULL if it is absent.
static inline const Node *child(const Node *node, uint32_t position) {
  return position < node->children.count ? node->children.items[position] : NULL;
}

// opaque.c

typedef struct {
  const char *name;
  const Type *scalar;
  uint8_t axes, sides; // how many numbers give a texel's position, and how many imageSize gives
} ImageType;

// Whether it names a storage image that a shader can use.
bool read_image_type(const char *name, ImageType *image);
const Type *image_reference(Compilation *c, const ImageType *image);
bool is_image(const Expr *expr, ImageType *image);

bool is_opaque_name(const char *name);

// For a name in a shader that has no meaning: fails if that is for want of some feature.
void refuse_if_unsupported(Checker *checker, const Node *node);

// Fails if the type is a buffer reference, or an array of them.
void refuse_references(Compilation *c, Position at, const Type *type);

// declarations.c: the index of the top level.

typedef struct {
  const Node *node; // a struct, a declarator or a function
  bool is_reached;
  const Node *opaque; // a sampler's or an image's NODE_TYPE, if one is in its fields or its signature

  // In a shader.
  const Node *block; // of a member or an instance
  const char *name;  // of those or of a uniform, as in "params.n"
  uint32_t member;   // its number in the Interface
  const Specialization *specialization;
} TopLevel;

typedef LIST(TopLevel *) TopLevels;

typedef struct {
  TopLevel *value; // a struct or a variable
  TopLevels overloads, prototypes;
  const Type *used; // from the request
  bool is_kernel, is_intrinsic;
} TopName;

struct Declarations {
  Table names;
  TopLevels in_order; // with no prototypes
  TopLevels members;  // of a shader's blocks, and its storage images
  bool is_shader;
  bool is_specialized; // it has specialization constants, whose values shaderc does not look at
  uint32_t tile[3];    // the last that a kernel fixed
  uint64_t operations;
};

// All zeros if the top level does not have the name.
const TopName *top_name(const Declarations *declarations, const char *name);

void check_declared_name(Compilation *c, const Node *node);
_Noreturn void refuse_second_declaration(Compilation *c, const Node *node);

// scope.c: names, and the limits on work.

typedef struct {
  const Type *type, *key_type; // as in a Symbol
  Role role;
  Mode mode;
  uint8_t axes; // of a grid
} Formal;

// What one checker has made of a TopLevel.
typedef struct {
  TopLevel *top;
  enum { UNCHECKED, BEING_CHECKED, CHECKED } state;
  External meaning;
  const Formal *formals;
  uint32_t calls, nesting; // the levels that a use of it adds
} Definition;

typedef struct Binding Binding;
typedef struct Candidate Candidate;

// What belongs to the one definition that is being checked.
typedef struct {
  Routine *routine;                       // or NULL
  uint32_t first_visible, first_in_scope; // among the bindings
  uint32_t calls;                         // the most levels below it so far
  bool in_loop, in_switch, returns_value;
} Frame;

struct Checker {
  Compilation *c;
  Declarations *declarations;
  bool is_first_time;
  bool will_not_run; // so it may call a function that has no body
  bool has_free_names;
  uint32_t tile[3];
  FindExternal find; // NULL unless this is support code
  void *find_data;

  Expr *(*expression)(Checker *checker, const Node *node); // may give a reference, or no value
  void (*define)(Checker *checker, Definition *definition);

  Frame frame;
  uint32_t depth, deepest, call_depth;
  LIST(Binding *) bindings;
  Table locals, definitions, fields;
  Checker *library;           // NULL until it is needed
  LIST(Candidate) candidates; // of the call that is being resolved
};

void count_operations(Checker *checker, Position at, uint64_t count);

// One operation, a level deeper. The parser's limits do not bound these: a name leads on into its definition.
void descend(Checker *checker, Position at);
void ascend(Checker *checker);

// Each gives what its counterpart takes.
uint32_t open_scope(Checker *checker);
void close_scope(Checker *checker, uint32_t outer);
Frame enter_top_level(Checker *checker, Position at);
void leave_top_level(Checker *checker, Frame outer);

void declare_name(Checker *checker, const Node *node, External meaning);

Definition *definition_of(Checker *checker, TopLevel *top);

// Checks the definition if this is its first use.
External use_definition(Checker *checker, Definition *definition, Position at);

// A variable, a type, or whatever `find` gives.
External look_up(Checker *checker, const Node *node);

// As look_up, but it leaves a global variable unchecked, and gives nothing for it.
External look_up_type(Checker *checker, const Node *node);

// Whether the node is this name, and the source has given the name no meaning of its own.
bool is_free_name(Checker *checker, const Node *node, const char *name);

// "did you mean ...?", or NULL.
const char *suggestion_hint(Compilation *c, const Suggestion *suggestion);

// A suggestion, or else all the names. They are the first members of `count` rows of `stride` bytes.
const char *choices_hint(Compilation *c, const char *wrong, const void *rows, size_t count, size_t stride);
#define CHOICES_HINT(c, wrong, rows)                                                                         \
  choices_hint(c, wrong, rows, sizeof(rows) / sizeof(rows)[0], sizeof(rows)[0])

typedef enum { NAMES_VARIABLES = 1, NAMES_TYPES = 2, NAMES_FUNCTIONS = 4 } NameKinds;
void offer_visible_names(const Checker *checker, Suggestion *suggestion, unsigned kinds);

// builtins.c: the signatures of GLSL's functions.

typedef enum { ANY_SIZE, VECTORS, THREE, SQUARE } Sizes;

typedef struct {
  Builtin builtin;
  const char *signature; // see builtins.c
  uint16_t scalars;      // a bit for each Scalar that T may have
  Sizes sizes;
  Operator op; // that it stands for
  bool is_in_library;
} BuiltinForm;

// Those of one name are neighbours. The last has no name.
extern const BuiltinForm BUILTIN_FORMS[];

// Each gives NULL when there is no more of the name.
const BuiltinForm *first_form(const char *name);
const BuiltinForm *next_form(const BuiltinForm *form);

// foreign.c

// What GLSL has in place of a name from another language, or why enki lacks one of GLSL's; or NULL.
const char *foreign_hint(Compilation *c, const char *name);

// fold_builtin.c

enum { MAX_COMPONENTS = 16, MAX_BUILTIN_ARGUMENTS = 4 };

// The scalars of a scalar, a vector or a matrix, column by column.
typedef struct {
  const Constant *at[MAX_COMPONENTS];
  uint32_t count;
} Components;

Components components_of(Compilation *c, const Constant *value);

// Converts each to the type's scalar.
const Constant *constant_of_components(Compilation *c, const Type *type, const Constant *const *components);

const Constant *fold_matrix_product(Compilation *c, const Type *type, const Constant *left,
                                    const Constant *right);

// NULL if it is left to the device.
const Constant *fold_builtin(Compilation *c, const char *name, const Type *type,
                             const Constant *const *arguments, uint32_t count);

// fold.c: making expressions.

// Either operand may be NULL.
Expr *new_expr(Compilation *c, ExprKind kind, Position at, const Type *type, Expr *first, Expr *second);
Expr *constant_expr(Compilation *c, Position at, const Constant *value);

bool is_matrix_product(Operator op, const Type *left, const Type *right);

// Sets `constant`, from the operands.
Expr *fold_expr(Compilation *c, Expr *expr);

// Fails if a division by zero is what keeps the expression from being constant.
void refuse_zero_division(Compilation *c, const Expr *expr);

// literal.c: integers with no suffix.

bool type_holds(const Type *scalar, ExactInteger value);

// Whether the operator takes the loose integer's bits, and not its value, beside an operand of this type.
bool gives_bits(const Expr *loose, Operator op, const Type *scalar);

Expr *loose_integer(Compilation *c, Position at, ExactInteger value, bool is_pattern);
Expr *literal_expr(Compilation *c, const Node *node);

// Of loose integers; `right` is NULL for a unary operator. NULL if it divides by zero.
Expr *loose_arithmetic(Compilation *c, Position at, Operator op, const Expr *left, const Expr *right);

// convert.c

// Best first. From RANK_FALLBACK on, a conversion is a last resort.
typedef enum { RANK_EXACT, RANK_PROMOTION, RANK_CONVERSION, RANK_FALLBACK, RANK_NARROWING, RANK_NONE } Rank;

Scalar scalar_of(const Type *type);
bool is_numeric(const Type *type); // a scalar, a vector or a matrix, and not of bools
bool is_same_shape(const Type *a, const Type *b);

// 8- and 16-bit integers become int.
const Type *promoted(const Type *type);

Rank type_rank(const Type *from, const Type *to);
Rank value_rank(const Expr *value, const Type *to);

// To any scalar. These three may change the expression that they are given.
Expr *with_scalar(Compilation *c, Expr *value, const Type *scalar);

// As a constructor converts: the result is no place, and its type is final.
Expr *convert_explicitly(Compilation *c, Expr *value, const Type *scalar);

// `purpose` ends the message, as in " for the return value".
Expr *convert_implicitly(Compilation *c, Expr *value, const Type *type, const char *purpose);
_Noreturn void refuse_conversion(Compilation *c, const Expr *value, const Type *type, const char *purpose);

// The type in which some operands are joined.
typedef struct {
  const Type *scalar, *fallback;
  Looseness looseness;
  bool has_firm_float;
} Meeting;

// With OPERATOR_NONE it is no arithmetic, so narrow integers can stay narrow.
Meeting meeting_of(Operator op, Expr *const *operands, uint32_t count);

// access.c: values, places, indices and fields.

// Whether it names memory that cannot be read as a value: an atomic, a queue, a map or an array with no size.
bool is_reference(const Expr *expr);
bool is_atomic(const Expr *expr);
bool is_map(const Expr *expr);
bool is_queue(const Expr *expr);
bool names_a_push(const Node *method);

// An atomic as an example should spell it.
const char *atomic_spelling(Compilation *c, const Expr *atomic);

// Each fails unless the expression is one. An effect is a value, or gives none.
Expr *as_effect(Compilation *c, Expr *expr);
Expr *as_value(Compilation *c, Expr *expr);
Expr *as_condition(Compilation *c, Expr *expr);

// Fails unless the place can be written, and notes that it is.
Expr *as_target(Compilation *c, Expr *expr);

Expr *check_value(Checker *checker, const Node *node);

// Fails with `problem` unless the node is a constant integer.
ExactInteger check_integer(Checker *checker, const Node *node, const char *problem);

Expr *index_of(Compilation *c, Position at, Expr *base, Expr *index);
Expr *field_of(Checker *checker, const Node *node, Expr *base);
Expr *length_of(Compilation *c, Position at, Expr *base);

// Refuses `xs.length`, `xs.size()` and the like.
void refuse_length_habit(Compilation *c, const Node *node, const Expr *object);

// grid.c

bool is_grid(const Expr *expr);

// `g[x, y]`, where `node` is the NODE_INDEX.
Expr *grid_index(Checker *checker, const Node *node, Expr *grid);

Expr *grid_field(Compilation *c, const Node *node, Expr *grid);
Expr *grid_method(Checker *checker, const Node *node, Expr *grid);

// operators.c: these take values.

Expr *unary_expr(Compilation *c, Position at, Operator op, Expr *value);
Expr *binary_expr(Checker *checker, Position at, Operator op, Expr *left, Expr *right);

// With a bool for each component.
Expr *comparison_expr(Compilation *c, Position at, Operator op, Expr *left, Expr *right);

// The two branches are effects.
Expr *choice_expr(Compilation *c, Position at, Expr *condition, Expr *if_true, Expr *if_false);

Expr *assignment_expr(Compilation *c, Position at, Operator op, Expr *target, Expr *value);

// types.c: types and parameters, as they are written.

// `node` has a name and dimensions. A size that is left open comes from `example`, which may be NULL: a
// value, or an EXPR_CONSTRUCT with no type yet.
const Type *check_written_type(Checker *checker, const Node *node, const NodeList *dimensions,
                               const Expr *example);
// For memory whose size the device limits, and without the `skipped` outermost dimensions.
const Type *check_unbounded_type(Checker *checker, const Node *declarator, uint32_t skipped);
const Type *check_struct(Checker *checker, const Node *node);
_Noreturn void refuse_type_name(Checker *checker, const Node *node);

uint32_t check_extent(Checker *checker, const Node *node, const char *what);
void check_can_be_atomic(Compilation *c, Position at, const Type *type);

Formal check_formal(Checker *checker, const Node *declarator, bool is_of_kernel);
const Formal *formals_of(Checker *checker, Definition *function);

enum { FIRST_PARAMETER = 2 }; // among the children of a function or a kernel

static inline uint32_t parameter_count(const Node *function) {
  return function->children.count - FIRST_PARAMETER;
}

// library.c: see library.h.

// construct.c

// Gives its type to an EXPR_CONSTRUCT whose operands are values.
Expr *finish_construct(Compilation *c, Expr *made, const Type *type);

// Checks the values in an initializer. Each list becomes an EXPR_CONSTRUCT with no type yet.
Expr *check_initializer(Checker *checker, const Node *node);
Expr *typed_initializer(Compilation *c, Expr *initializer, const Type *type);

// builtin_call.c

// One meaning that a call could have. One of the first three is set.
struct Candidate {
  Definition *definition;
  const Routine *external;
  const BuiltinForm *form;
  const Formal *formals;
  const Type *returns; // of a form
  Meeting meeting;
};

// Adds the forms that could take the operands of `call`.
void add_builtin_candidates(Checker *checker, const char *name, const Expr *call);

// The operands of `call` already suit the candidate.
Expr *finish_builtin_call(Checker *checker, Expr *call, const Candidate *chosen);

// "T max(T, T)", with what T can be.
void describe_form(Compilation *c, Text *text, const BuiltinForm *form);

// call.c

// Whether a helper, an external or one of GLSL's plain functions has the name.
bool is_function(Checker *checker, const Node *node);

// `call` is an EXPR_CALL whose operands are checked, and may be references. `node` has the name.
Expr *resolve_call(Checker *checker, const Node *node, Expr *call);

// Of a call, or of a method apart from its object.
void check_argument_count(Compilation *c, const Node *node, uint32_t given, uint32_t wanted);

// space.c: `space` and GLSL's variables.

Expr *space_field(Checker *checker, const Node *node);
Expr *space_method(Checker *checker, const Node *node);
Expr *glsl_variable(Checker *checker, const Node *node); // NULL if the name is not one
void offer_glsl_variables(Suggestion *suggestion);

// synchronize.c

// A constant of GL_KHR_memory_scope_semantics, or NULL.
Expr *memory_constant(Compilation *c, const Node *node);

// Checks the scope and semantics among the node's children from `first` on, and gives their ordering.
uint8_t check_semantics(Checker *checker, const Node *node, uint32_t first);

// NULL if the call is to no barrier or fence.
Expr *synchronizer(Checker *checker, const Node *node);
void offer_synchronizers(Suggestion *suggestion);

// debugging.c

Expr *check_printf(Checker *checker, const Node *node);
Expr *check_assert(Checker *checker, const Node *node);

// atomic.c

Expr *atomic_method(Checker *checker, const Node *node, Expr *object);

// As in `atomicAdd(bins[i], 1)`. NULL if the name is no such function's. `object`, unless it is NULL, stands
// for the first argument.
Expr *atomic_function(Checker *checker, const Node *node, Expr *object);

// expression.c

Expr *check_expression(Checker *checker, const Node *node);
Expr *check_effect(Checker *checker, const Node *node);

// Whether this is support code, and drops what the condition rules out.
bool prunes(const Checker *checker, const Expr *condition);

// variable.c

// Its initializer is left in the symbol, whatever its kind.
Symbol *check_variable(Checker *checker, const Node *declarator, SymbolKind kind);

Symbol *declare_parameter(Checker *checker, const Node *declarator, const Formal *formal, bool is_of_kernel);

// statement.c

// In the current scope.
const Stmt *check_statements(Checker *checker, const Node *block);

// check.c

Checker *new_checker(Compilation *c, Declarations *declarations, bool is_first_time);
