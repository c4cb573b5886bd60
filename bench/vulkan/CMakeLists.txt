# The Lua module that runs a shader in bare Vulkan. It shares no code with enki.
cmake_minimum_required(VERSION 3.18)
project(bare_vulkan C)

find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)
include(../../cmake/shaderc.cmake)
find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 lua-5.4 lua54 lua REQUIRED)

add_library(bare_vulkan MODULE bare_vulkan.c)
set_target_properties(bare_vulkan PROPERTIES PREFIX "" C_STANDARD 11)
target_compile_options(bare_vulkan PRIVATE -Wall -Wextra)
target_include_directories(bare_vulkan SYSTEM PRIVATE "${LUA_INCLUDE_DIR}" "${SHADERC_INCLUDE_DIR}")
target_link_libraries(bare_vulkan PRIVATE Vulkan::Vulkan ${SHADERC_LIBRARIES})
if(APPLE)
  target_link_options(bare_vulkan PRIVATE -undefined dynamic_lookup)
else()
  # enki has its own copy of shaderc in the same process, and the driver's threads outlive lua_close.
  target_link_options(bare_vulkan PRIVATE -s -Wl,--exclude-libs,ALL -Wl,-z,nodelete)
endif()
