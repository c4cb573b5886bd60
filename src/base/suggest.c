#include "base/suggest.h"

#include "base/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WRONG = 40, NAME_SIZE = sizeof((Suggestion *)0)->best };

typedef struct {
  char letters[NAME_SIZE];
  int length;
} Plain;

// In lower case, with no underscores. The name is shorter than NAME_SIZE.
static Plain plain(const char *name) {
  Plain result = {{0}, 0};
  for (; *name; name++)
    if (*name != '_')
      result.letters[result.length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
  return result;
}

static int least(int a, int b) {
  return a < b ? a : b;
}

// Insertions, deletions, replacements and swaps of neighbours each count as one.
static int edit_distance(const Plain *a, const Plain *b) {
  int rows[3][NAME_SIZE] = {{0}};
  for (int j = 0; j <= b->length; j++)
    rows[0][j] = j;
  for (int i = 1; i <= a->length; i++) {
    int *row = rows[i % 3];
    const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (int j = 1; j <= b->length; j++) {
      row[j] =
          least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a->letters[i - 1] != b->letters[j - 1]));
      if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] && a->letters[i - 2] == b->letters[j - 1])
        row[j] = least(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[a->length % 3][b->length];
}

void suggestion_start(Suggestion *suggestion, const char *wrong) {
  *suggestion = (Suggestion){.wrong = wrong, .distance = -1};
  if (length_up_to(wrong, LONGEST_WRONG + 1) <= LONGEST_WRONG) {
    int length = plain(wrong).length;
    suggestion->distance = least(length < 3 ? 1 : length / 3, length - 1);
  }
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
  size_t size = length_up_to(name, NAME_SIZE);
  if (suggestion->distance < 0 || size == NAME_SIZE)
    return;
  Plain typed = plain(suggestion->wrong), known = plain(name);
  int surplus = known.length - typed.length;
  int distance = abs(surplus) <= suggestion->distance ? edit_distance(&typed, &known) : NAME_SIZE;
  bool lacks_prefix =
      typed.length >= 3 && surplus >= 0 && strcmp(known.letters + surplus, typed.letters) == 0;
  if (lacks_prefix)
    distance = least(distance, 1);
  if (distance < suggestion->distance ||
      (distance == suggestion->distance && (!suggestion->best[0] || strcmp(name, suggestion->best) < 0))) {
    memcpy(suggestion->best, name, size + 1);
    suggestion->distance = distance;
  }
}
