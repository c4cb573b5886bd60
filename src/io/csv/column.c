#include "io/csv/column.h"

#include "io/csv/label.h"

// As a message says it, and as a key in a Lua table.
typedef struct {
  char name[48], key[52];
} Mention;

static Mention mention(const Column *column) {
  Mention said;
  Witness shown = witness_of(column->name ? column->name : "", 0);
  size_t plain = strspn(shown.text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789");
  if (column->name)
    snprintf(said.name, sizeof said.name, "'%s'", shown.text);
  else
    snprintf(said.name, sizeof said.name, "%u", column->number);
  if (plain > 0 && !shown.text[plain] && !is_digit(*shown.text))
    snprintf(said.key, sizeof said.key, "%s", shown.text);
  else
    snprintf(said.key, sizeof said.key, "[%u]", column->number);
  return said;
}

static bool add_label(Column *column, CsvField field, uint32_t line, uint32_t index,
                      const CsvOptions *options, Arena *arena, Error *error) {
  size_t guard = *field.text == '\'' && label_is_guarded(field.text);
  void **slot = table_slot(&column->labels, arena, field.text + guard, field.size - guard);
  bool is_new = slot && !*slot;
  if (!slot || (is_new && !(*slot = arena_allocate(arena, sizeof(Label)))))
    return FAIL_HOST_MEMORY(error);
  Label *label = *slot;
  label->code = is_new ? (int32_t)column->labels.count - 1 : label->code;
  column_store_code(column, index, label->code);
  if (label->is_word) {
    column->tally.counts[CELL_WORD]++;
  } else if (!column->is_typed) {
    Cell cell;
    cell_read(field.text, field.size, options, &cell);
    tally_add(&column->tally, &cell, field, line);
    label->is_word = cell.kind == CELL_WORD && !guard;
  }
  return true;
}

static bool to_truth(CsvField field, Number *number) {
  number->integer = is_spelled(field.text, field.size, "true");
  return number->integer || is_spelled(field.text, field.size, "false");
}

static bool refuse_cell(const Column *column, CellKind kind, Witness cell, Error *error) {
  Mention said = mention(column);
  if (kind == CELL_DRESSED || kind == CELL_WORD)
    return refuse_stray(&cell, kind, said.name, said.key, error);
  return FAIL_AT(
      error, ERROR_FILE, cell.line, "'%s' in column %s does not fit the type %s\nhint: %s in 'types'",
      cell.text, said.name, column->type->name,
      kind == CELL_MISSING ? "a missing value is NaN, so it needs a type of float" : "give it another");
}

bool column_add(Column *column, CsvField field, uint32_t line, uint32_t index, const CsvOptions *options,
                Arena *arena, Error *error) {
  const Type *type = column->type;
  if (!type)
    return add_label(column, field, line, index, options, arena, error);
  Cell cell;
  cell_read(field.text, field.size, options, &cell);
  tally_add(&column->tally, &cell, field, line);
  Number number;
  if (cell_convert(&cell, type, &number) || (type == TYPE_BOOL && to_truth(field, &number)))
    column_store(column, index, number);
  else if (column->is_typed && !field.is_absent)
    return refuse_cell(column, cell.kind, witness_of(field.text, line), error);
  else if (column->is_typed && !column->gap_line)
    column->gap_line = line; // This can wait, since it may be only a trailing separator.
  return true;
}

bool column_check(const Column *column, Error *error) {
  if (column->gap_line)
    return refuse_cell(column, CELL_MISSING, witness_of("", column->gap_line), error);
  Mention said = mention(column);
  return column->is_typed || tally_check(&column->tally, said.name, said.key, error);
}
