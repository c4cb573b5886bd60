// A thread that does one job for its owner, if the owner does not come back to it within a fraction of a
// millisecond. From an offer until the owner takes it back, whatever the job touches is the courier's.
#pragma once

#include "os/thread.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  void (*deliver)(void *data);
  void *data;
  pthread_mutex_t lock; // of all that follows, and held during a delivery
  pthread_cond_t wake;
  Thread thread;
  bool has_thread, is_dismissed, has_offer;
  uint64_t offers;
} Courier;

// Starts no thread: the first offer does.
void courier_init(Courier *courier, void (*deliver)(void *data), void *data);

// Returns false if the job is left with the owner, because there can be no thread.
bool courier_offer(Courier *courier);

// Afterwards the job has either been done or will not be.
void courier_take_back(Courier *courier);

// The same, and refuses all later offers. Any thread may call it.
void courier_dismiss(Courier *courier);

void courier_destroy(Courier *courier);
