#include "os/courier.h"

#include "os/clock.h"

// An offer is delivered once a whole nap has passed with no other.
#define NAP_SECONDS 1e-4
// Waking the thread costs its owner some microseconds, so it stays up this long for more offers.
enum { MOST_IDLE_NAPS = 20 };

static void *serve(void *data) {
  Courier *courier = data;
  pthread_mutex_lock(&courier->lock);
  for (int idle_naps = 0; !courier->is_dismissed;) {
    uint64_t seen = courier->offers;
    if (idle_naps < MOST_IDLE_NAPS) {
      pthread_mutex_unlock(&courier->lock);
      nap(NAP_SECONDS);
      pthread_mutex_lock(&courier->lock);
    } else {
      pthread_cond_wait(&courier->wake, &courier->lock);
    }
    idle_naps = courier->offers == seen ? idle_naps + (idle_naps < MOST_IDLE_NAPS) : 0;
    if (idle_naps > 0 && courier->has_offer) {
      courier->has_offer = false;
      courier->deliver(courier->data);
    }
  }
  pthread_mutex_unlock(&courier->lock);
  return NULL;
}

void courier_init(Courier *courier, void (*deliver)(void *data), void *data) {
  *courier = (Courier){
      .deliver = deliver, .data = data, .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
}

bool courier_offer(Courier *courier) {
  pthread_mutex_lock(&courier->lock);
  if (!courier->has_thread && !courier->is_dismissed) {
    courier->has_thread = start_deaf_thread(&courier->thread, serve, courier);
    courier->is_dismissed = !courier->has_thread;
  }
  bool is_taken = courier->has_offer = !courier->is_dismissed;
  courier->offers++;
  pthread_mutex_unlock(&courier->lock);
  pthread_cond_signal(&courier->wake);
  return is_taken;
}

void courier_take_back(Courier *courier) {
  pthread_mutex_lock(&courier->lock);
  courier->has_offer = false;
  pthread_mutex_unlock(&courier->lock);
}

void courier_dismiss(Courier *courier) {
  pthread_mutex_lock(&courier->lock);
  courier->has_offer = false;
  courier->is_dismissed = true;
  pthread_cond_signal(&courier->wake);
  pthread_mutex_unlock(&courier->lock);
}

void courier_destroy(Courier *courier) {
  courier_dismiss(courier);
  if (courier->has_thread)
    pthread_join(courier->thread, NULL);
  pthread_cond_destroy(&courier->wake);
  pthread_mutex_destroy(&courier->lock);
}
