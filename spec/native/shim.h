// A library that the specs preload between enki and the Vulkan loader, to count calls and to misbehave.
// The same file is a Lua module, through which a script steers it. It expects one script at a time.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
  FAIL_NEVER,
  FAIL_ONCE,   // one call runs out of memory
  FAIL_ALWAYS, // and so does every later one
  FAIL_LOSE,   // the device is lost, until it is destroyed
} Failure;

enum { SHIM_MOST_NAMES = 64, SHIM_MOST_DEVICES = 8, SHIM_MOST_COMMANDS = 256, SHIM_NAME_SIZE = 64 };

typedef struct {
  const char *name;
  uint32_t from_stages, to_stages, from_accesses, to_accesses; // of a barrier
} ShimCommand;

typedef struct {
  struct {
    const char *name;
    int64_t count;
  } calls[SHIM_MOST_NAMES];
  int64_t live_objects;
  ShimCommand commands[SHIM_MOST_COMMANDS]; // the first that were recorded since a script last took them
  int command_count;

  _Atomic Failure failure;
  _Atomic int64_t calls_to_failure;
  char failing_only[SHIM_NAME_SIZE]; // a function's name, or empty for any
  const char *failed;                // the first function that was made to fail
  bool spares_recording;             // vkEndCommandBuffer does not fail, which would lose the device
  bool lost;

  int64_t stalled_sleeps;          // for which work still seems unfinished; each seems to take an hour
  bool interrupts;                 // the next of them sends SIGINT, as Ctrl-C does
  _Atomic int64_t skipped_seconds; // which only enki's clock sees

  char answering[SHIM_NAME_SIZE]; // a function whose next calls give `answer`, a VkResult
  int answer;
  int64_t answers_left;

  char hidden_feature[SHIM_NAME_SIZE]; // a field of one of Vulkan's structures of features or properties
  int device_types[SHIM_MOST_DEVICES]; // the first real device is listed once for each
  uint32_t device_count;               // 0 for the real list
  bool is_portability_driver;
  bool is_bar_full; // no memory is left that is both on the device and mappable
} Shim;

extern Shim shim;

// These are in each system's shim_system.c.
void stand_in_front(lua_State *L);
void *find_real(const char *name);
void press_control_c(void);
