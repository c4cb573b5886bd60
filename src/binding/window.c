// Window, for lua/enki/pictures/window.lua, which has its methods. The userdata is a pointer, which is NULL
// once the window is closed.
#include "runtime/window.h"
#include "binding/check.h"
#include "binding/class.h"
#include "binding/raise.h"

// Arguments: enki.glfw's `desktop`, the width, the height, the title, and whether to wait for the refresh.
static int create(lua_State *L) {
  luaL_checktype(L, 1, LUA_TLIGHTUSERDATA);
  PixelSize size = {(uint32_t)luaL_checkinteger(L, 2), (uint32_t)luaL_checkinteger(L, 3)};
  const char *title = luaL_checkstring(L, 4);
  bool vsync = lua_toboolean(L, 5);
  Window **window = class_new(L, CLASS_WINDOW, sizeof(Window *), 0);
  // A forked child must not touch its parent's connection to the display.
  Context *context = module_of(L)->context.gpu ? enter(L) : &module_of(L)->context;
  Error error;
  OR_RAISE(L, window_check_thread(&error));
  *window = window_open(context, lua_touserdata(L, 1), size, title, vsync, &error);
  OR_RAISE(L, *window != NULL);
  return 1;
}

static int close_window(lua_State *L) {
  Window **window = check_self(L, 1 << CLASS_WINDOW);
  Context *context = &module_of(L)->context;
  if (*window && context_is_ours(context))
    window_close(context, *window);
  *window = NULL;
  return 0;
}

// The first argument, or NULL if it is closed.
static Window *check_window(lua_State *L) {
  Window **window = check_self(L, 1 << CLASS_WINDOW);
  if (!*window)
    return NULL;
  enter(L);
  Error error;
  OR_RAISE(L, window_check_thread(&error));
  return *window;
}

// The same, after taking in its events, which may close it.
static Window *poll_window(lua_State *L) {
  Window *window = check_window(L);
  if (!window)
    return NULL;
  window->desktop->poll(0);
  if (!window->desktop->is_asked_to_close(window->handle))
    return window;
  close_window(L);
  return NULL;
}

static int is_open(lua_State *L) {
  lua_pushboolean(L, poll_window(L) != NULL);
  return 1;
}

static int wants_redrawing(lua_State *L) {
  Window *window = poll_window(L);
  lua_pushboolean(L, window && window_wants_redrawing(enter(L), window));
  return 1;
}

// Returns the width and the height of the next frame, and whether blue comes first; or nothing, if the window
// can show none.
static int start_frame(lua_State *L) {
  Window *window = poll_window(L);
  FrameFormat format = {0};
  Error error;
  OR_RAISE(L, !window || window_start_frame(enter(L), window, &format, &error));
  lua_pushinteger(L, format.size.width);
  lua_pushinteger(L, format.size.height);
  lua_pushboolean(L, format.is_blue_first);
  return format.size.width > 0 ? 3 : 0;
}

// Arguments: the window, and a vec of pixels that is not pending. It takes in no events, because on Wayland
// that could agree to a new size, which this frame would then break.
static int present(lua_State *L) {
  const Resource *frame = lua_touserdata(L, 2);
  luaL_argcheck(L, class_of(L, 2) == (Class)RESOURCE_VEC && frame->storage, 2, "a vec with memory expected");
  Window *window = check_window(L);
  Error error;
  OR_RAISE(L, !window || window_present(enter(L), window, frame, &error));
  return 0;
}

static int end_frame(lua_State *L) {
  Window *window = poll_window(L);
  if (window)
    window_end_frame(enter(L), window);
  return 0;
}

// Returns x and y, in the pixels of a window that is open.
static int find_pointer(lua_State *L) {
  Window *window = poll_window(L);
  if (!window)
    return 0;
  double x, y;
  window->desktop->find_pointer(window->handle, &x, &y);
  lua_pushnumber(L, x);
  lua_pushnumber(L, y);
  return 2;
}

// Arguments: the window, and the code of a key or a button.
static int take_press(lua_State *L) {
  int code = (int)luaL_checkinteger(L, 2);
  Window *window = poll_window(L);
  lua_pushboolean(L, window && window->desktop->take_press(window->handle, code));
  return 1;
}

void open_window(lua_State *L) {
  static const luaL_Reg INTERNAL[] = {{"create", create},           {"close", close_window},
                                      {"is_open", is_open},         {"wants_redrawing", wants_redrawing},
                                      {"start_frame", start_frame}, {"present", present},
                                      {"end_frame", end_frame},     {"find_pointer", find_pointer},
                                      {"take_press", take_press},   {NULL, NULL}};
  static const luaL_Reg METAMETHODS[] = {{"__gc", close_window}, {NULL, NULL}};
  lua_newtable(L);
  add_functions(L, INTERNAL);
  lua_setfield(L, -2, "windows");
  class_define(L, &(ClassDefinition){CLASS_WINDOW, NULL, NULL, FUNCTION_LISTS(METAMETHODS)});
}
