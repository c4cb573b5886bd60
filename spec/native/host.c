// host SCRIPT [ARGUMENTS]
// A program that embeds Lua. Its states have a global `host`, for what the stand-alone interpreter cannot do:
// more states, threads, fork, exit handlers, and an allocator that fails on demand.
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { MOST_THREADS = 8, THREAD_STACK = 512 * 1024 };

typedef struct {
  lua_Integer until_failure, failures_left;
  bool has_failed;
} Allocator;

// One state's life: it runs `source`, and is closed.
typedef struct {
  const char *source;
  Allocator allocator;
  bool succeeded;
  char result[2048]; // the first value returned, or the error
} Run;

static void *allocate(void *data, void *block, size_t old_size, size_t size) {
  Allocator *allocator = data;
  if (size == 0) {
    free(block);
    return NULL;
  }
  bool grows = !block || size > old_size;
  if (grows && allocator->failures_left > 0 && --allocator->until_failure <= 0) {
    allocator->failures_left--;
    allocator->has_failed = true;
    return NULL;
  }
  return realloc(block, size);
}

static void run_in_new_state(Run *run);

// host.pcall_failing(n, count, f) calls f, and fails `count` allocations from its nth on. Lua tries twice, so
// a count of 1 only forces a collection. Returns whether any failed, and then as pcall does.
static int pcall_failing(lua_State *L) {
  void *data;
  lua_getallocf(L, &data);
  Allocator *allocator = data;
  lua_settop(L, 3);
  *allocator =
      (Allocator){.until_failure = luaL_checkinteger(L, 1), .failures_left = luaL_checkinteger(L, 2)};
  int status = lua_pcall(L, 0, 1, 0);
  allocator->failures_left = 0;
  lua_pushboolean(L, allocator->has_failed);
  lua_pushboolean(L, status == LUA_OK);
  lua_pushvalue(L, 3);
  return 3;
}

static int push_outcome(lua_State *L, const Run *run) {
  lua_pushboolean(L, run->succeeded);
  lua_pushstring(L, run->result);
  return 2;
}

// host.run(source) returns whether a new state ran it, and the result as text.
static int run_source(lua_State *L) {
  Run run = {.source = luaL_checkstring(L, 1)};
  run_in_new_state(&run);
  return push_outcome(L, &run);
}

static void *run_thread(void *run) {
  run_in_new_state(run);
  return NULL;
}

// host.threads(source, ...) is host.run for each source, all at once, on threads with small stacks.
static int threads(lua_State *L) {
  int count = lua_gettop(L);
  luaL_argcheck(L, count <= MOST_THREADS, count, "too many threads");
  Run runs[MOST_THREADS];
  pthread_t started[MOST_THREADS];
  for (int i = 0; i < count; i++)
    runs[i] = (Run){.source = luaL_checkstring(L, i + 1)};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK);
  for (int i = 0; i < count; i++)
    if (pthread_create(&started[i], &attributes, run_thread, &runs[i]) != 0)
      abort();
  pthread_attr_destroy(&attributes);
  for (int i = 0; i < count; i++)
    pthread_join(started[i], NULL);
  for (int i = 0; i < count; i++)
    push_outcome(L, &runs[i]);
  return 2 * count;
}

// host.fork() returns nothing in the child. The parent waits for it, and gets its status as a shell would.
static int fork_and_wait(lua_State *L) {
#ifdef _WIN32
  return luaL_error(L, "Windows cannot fork");
#else
  fflush(NULL);
  pid_t child = fork();
  int status;
  if (child == 0)
    return 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    return luaL_error(L, "could not fork");
  lua_pushinteger(L, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  return 1;
#endif
}

static void announce_exit(void) {
  puts("exit handler");
}

// host.announce_exit() registers an exit handler that prints "exit handler".
static int register_announcement(lua_State *L) {
  return atexit(announce_exit) == 0 ? 0 : luaL_error(L, "could not register the handler");
}

static lua_State *new_state(Allocator *allocator) {
  static const luaL_Reg FUNCTIONS[] = {{"pcall_failing", pcall_failing},
                                       {"run", run_source},
                                       {"threads", threads},
                                       {"fork", fork_and_wait},
                                       {"announce_exit", register_announcement},
                                       {NULL, NULL}};
  lua_State *L = luaL_newstate();
  lua_setallocf(L, allocate, allocator);
  luaL_openlibs(L);
  luaL_newlib(L, FUNCTIONS);
  lua_setglobal(L, "host");
  return L;
}

static void run_in_new_state(Run *run) {
  lua_State *L = new_state(&run->allocator);
  run->succeeded = luaL_loadbuffer(L, run->source, strlen(run->source), "=state") == LUA_OK &&
                   lua_pcall(L, 0, 1, 0) == LUA_OK;
  snprintf(run->result, sizeof run->result, "%s", luaL_tolstring(L, -1, NULL));
  lua_close(L);
}

int main(int count, char **arguments) {
  if (count < 2) {
    fputs("usage: host SCRIPT [ARGUMENTS]\n", stderr);
    return 2;
  }
  Allocator allocator = {0};
  lua_State *L = new_state(&allocator);
  bool succeeded = luaL_loadfile(L, arguments[1]) == LUA_OK;
  for (int i = 2; succeeded && i < count; i++)
    lua_pushstring(L, arguments[i]);
  succeeded = succeeded && lua_pcall(L, count - 2, 0, 0) == LUA_OK;
  if (!succeeded)
    fprintf(stderr, "host: %s\n", luaL_tolstring(L, -1, NULL));
  lua_close(L);
  return !succeeded;
}
