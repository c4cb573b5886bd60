# Sets LUA_INCLUDE_DIR and lua_version. LuaRocks gives the first, and on Windows LUA_LIBRARY_DIR.
find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua-5.4 lua54 lua5.5 lua-5.5 lua55 lua REQUIRED)
file(STRINGS "${LUA_INCLUDE_DIR}/lua.h" minor REGEX "define LUA_VERSION_MINOR(_N)?[ \t]+\"?[0-9]")
string(REGEX MATCH "[0-9]+" minor "${minor}")
if(NOT minor MATCHES "^[45]$")
  message(FATAL_ERROR "${LUA_INCLUDE_DIR}/lua.h is not that of Lua 5.4 or 5.5. Name another folder with -DLUA_INCLUDE_DIR")
endif()
set(lua_version 5.${minor})

# Elsewhere, the program that loads a module brings Lua itself.
if(WIN32)
  list(APPEND CMAKE_FIND_LIBRARY_SUFFIXES .dll)
  find_library(LUA_LIBRARY NAMES lua5${minor} lua5.${minor} lua NAMES_PER_DIR HINTS "${LUA_LIBRARY_DIR}" REQUIRED)
endif()

function(link_to_lua target)
  target_include_directories(${target} SYSTEM PRIVATE "${LUA_INCLUDE_DIR}")
  set_target_properties(${target} PROPERTIES PREFIX "")
  if(WIN32)
    target_link_libraries(${target} PRIVATE "${LUA_LIBRARY}")
  elseif(APPLE)
    target_link_options(${target} PRIVATE -undefined dynamic_lookup)
  endif()
endfunction()

# The module enki.NAME, from any sources that follow.
function(add_lua_module target name)
  add_library(${target} MODULE ${ARGN})
  link_to_lua(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY enki INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} LIBRARY DESTINATION "${ENKI_LIB_DIR}/enki")
endfunction()
