// "Did you mean ...?": the nearest of some names to a wrong one.
#pragma once

typedef struct {
  const char *wrong; // must outlast the offers
  char best[128];    // empty if nothing is near
  int distance;
} Suggestion;

void suggestion_start(Suggestion *suggestion, const char *wrong);

// Case and underscores do not count. Of names that are equally near, the alphabetically first wins. Each
// offer takes a bounded time.
void suggestion_offer(Suggestion *suggestion, const char *name);
