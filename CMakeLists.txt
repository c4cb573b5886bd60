cmake_minimum_required(VERSION 3.18)
project(enki C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
include(cmake/system.cmake)
include(cmake/lua.cmake)
set(ENKI_LUA_DIR share/lua/${lua_version} CACHE STRING "Where the Lua files are installed")
set(ENKI_LIB_DIR lib/lua/${lua_version} CACHE STRING "Where the C module is installed")
set(ENKI_INCLUDE_DIR include CACHE STRING "Where enki.h is installed")
# LuaRocks on Windows gives backslashes, which an install script would take for escapes.
foreach(folder ENKI_LUA_DIR ENKI_LIB_DIR ENKI_INCLUDE_DIR)
  string(REPLACE "\\" "/" ${folder} "${${folder}}")
endforeach()
option(ENKI_STATIC "Also build libenki.a, for programs that hold all of enki" OFF)
option(ENKI_SPEC_PROGRAMS "Also define the native programs that the specs use" OFF)
option(ENKI_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(ENKI_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(ENKI_SANITIZED)
endif()

find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
include(cmake/shaderc.cmake)
include(cmake/glfw.cmake)

# Generates FUNCTION.c: see src/base/embedded.h.
function(embed function folder extension)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.${extension})
  add_custom_command(
    OUTPUT ${function}.c
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/${folder}" -DEXTENSION=${extension} -DFUNCTION=${function}
            -DOUTPUT=${function}.c -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${files} cmake/embed.cmake
    VERBATIM)
endfunction()
embed(embedded_shader shaders glsl)

# The compiler and all that it needs. Linking this takes no Lua, Vulkan or shaderc.
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS src/base/*.c src/model/*.c src/compiler/*.c)
list(APPEND compiler_sources "${PROJECT_SOURCE_DIR}/src/gpu/features.c" ${os_sources})
add_library(compiler_objects OBJECT ${compiler_sources} embedded_shader.c)
# Clang would fuse a * b + c on arm64, and constants must fold alike everywhere.
target_compile_options(compiler_objects PUBLIC -Wall -Wextra -ffp-contract=off)
target_include_directories(compiler_objects PUBLIC src include)
target_link_libraries(compiler_objects PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(REMOVE_ITEM sources ${compiler_sources})
list(FILTER sources EXCLUDE REGEX "/src/(os/((posix|windows)/)?[^/]*|glfw/[^/]*|binding/preload.c)$")
add_library(core_objects OBJECT ${sources})
set_target_properties(
  compiler_objects core_objects
  PROPERTIES C_STANDARD 11
             C_EXTENSIONS OFF
             C_VISIBILITY_PRESET hidden
             POSITION_INDEPENDENT_CODE ON)
target_include_directories(core_objects SYSTEM PUBLIC "${LUA_INCLUDE_DIR}" "${SHADERC_INCLUDE_DIR}" "${CSV_INCLUDE_DIR}")
set(libraries Vulkan::Vulkan PNG::PNG "${CSV_LIBRARY}" ${SHADERC_LIBRARIES})
target_link_libraries(core_objects PUBLIC compiler_objects ${libraries})

add_lua_module(core core)
target_link_libraries(core PRIVATE compiler_objects core_objects)
if(NOT APPLE AND NOT WIN32)
  target_link_options(core PRIVATE "-Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
  target_compile_options(compiler_objects PUBLIC -fno-plt)
endif()

install(DIRECTORY lua/ DESTINATION "${ENKI_LUA_DIR}")
install(FILES include/enki.h DESTINATION "${ENKI_INCLUDE_DIR}")

if(ENKI_STATIC)
  include(cmake/static.cmake)
endif()

if(ENKI_SPEC_PROGRAMS)
  add_subdirectory(spec/native native EXCLUDE_FROM_ALL)
endif()
