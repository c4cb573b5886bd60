// Writes a file so that a failure leaves the old one whole: beside it first, then renamed over it.
#include "binding/raise.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  luaL_Stream stream; // first, so that Lua's io library takes this for one of its files
  char target[PATH_MAX];
  char draft[PATH_MAX]; // empty when there is none to remove
} Replacement;

enum { MOST_DRAFTS = 1000 };

// Each of these returns false with errno set.

static bool open_draft(Replacement *file, const struct stat *old) {
  const char *slash = strrchr(file->target, '/');
  int folder_length = slash ? (int)(slash - file->target + 1) : 0;
  char draft[PATH_MAX];
  for (int attempt = 0; !file->stream.f; attempt++) {
    if (snprintf(draft, sizeof draft, "%.*s.enki-%d-%d", folder_length, file->target, (int)getpid(),
                 attempt) >= (int)sizeof draft) {
      errno = ENAMETOOLONG;
      return false;
    }
    file->stream.f = fopen(draft, "wbxe");
    if (!file->stream.f && (errno != EEXIST || attempt == MOST_DRAFTS))
      return false;
  }
  memcpy(file->draft, draft, sizeof draft);
  // Some file systems have no permissions to keep.
  if (old)
    fchmod(fileno(file->stream.f), old->st_mode & ACCESSPERMS);
  return true;
}

static bool start(Replacement *file, const char *path) {
  struct stat old;
  if (stat(path, &old) != 0) {
    snprintf(file->target, sizeof file->target, "%s", path);
    return errno == ENOENT && open_draft(file, NULL);
  }
  // A pipe or a device has no old contents, and must stay what it is.
  if (!S_ISREG(old.st_mode))
    return (file->stream.f = fopen(path, "wbe")) != NULL;
  return access(path, W_OK) == 0 && realpath(path, file->target) && open_draft(file, &old);
}

static bool finish(Replacement *file) {
  FILE *stream = file->stream.f;
  if (fflush(stream) != 0 || (file->draft[0] && fsync(fileno(stream)) != 0))
    return false;
  file->stream.f = NULL;
  if (fclose(stream) != 0 || (file->draft[0] && rename(file->draft, file->target) != 0))
    return false;
  file->draft[0] = '\0';
  return true;
}

static void clean_up(Replacement *file) {
  if (file->stream.f)
    fclose(file->stream.f);
  if (file->draft[0])
    unlink(file->draft);
  file->stream = (luaL_Stream){0};
}

static int refuse_to_close(lua_State *L) {
  return luaL_error(L, "replace_file closes its own file");
}

// Arguments: a path, and a function that writes to the Lua file it is given. That function returns nothing,
// or why it failed.
static int replace_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  lua_settop(L, 2);
  Replacement *file = memset(lua_newuserdatauv(L, sizeof *file, 0), 0, sizeof *file);
  luaL_setmetatable(L, LUA_FILEHANDLE);
  if (!start(file, path))
    raise_new(L, ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
  file->stream.closef = refuse_to_close;
  lua_pushvalue(L, 2);
  lua_pushvalue(L, 3);
  bool raised = lua_pcall(L, 1, 1, 0) != LUA_OK;
  const char *problem = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
  if (!raised && !problem && !finish(file))
    problem = strerror(errno);
  clean_up(file);
  if (raised)
    return lua_error(L);
  if (problem)
    raise_new(L, ERROR_FILE, "cannot write %s: %s", path, problem);
  return 0;
}

void open_replace(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"replace_file", replace_file}, {NULL, NULL}};
  add_functions(L, INTERNAL);
}
