# Sets SHADERC_INCLUDE_DIR and SHADERC_LIBRARIES. Debian 12's shared library has unresolved symbols, so the
# only sure test of a candidate is to link a program with it.
include(CheckCSourceCompiles)

find_path(SHADERC_INCLUDE_DIR shaderc/shaderc.h REQUIRED)

function(try_shaderc attempt)
  if(SHADERC_LIBRARIES)
    return()
  endif()
  set(found "")
  foreach(name IN LISTS ARGN)
    find_library(SHADERC_PART_${name} ${name})
    if(SHADERC_PART_${name})
      list(APPEND found "${SHADERC_PART_${name}}")
    endif()
  endforeach()
  if(attempt STREQUAL "static")
    # Twice, because the archives refer to each other.
    set(found ${found} ${found} stdc++ m Threads::Threads)
  endif()
  set(CMAKE_REQUIRED_INCLUDES "${SHADERC_INCLUDE_DIR}")
  set(CMAKE_REQUIRED_LIBRARIES ${found})
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("#include <shaderc/shaderc.h>
    int main(void) { return !shaderc_compile_into_spv(0, 0, 0, 0, 0, 0, 0); }" SHADERC_LINKS_${attempt})
  if(SHADERC_LINKS_${attempt})
    set(SHADERC_LIBRARIES ${found} PARENT_SCOPE)
  else()
    unset(SHADERC_LINKS_${attempt} CACHE)
  endif()
endfunction()

try_shaderc(shared shaderc_shared)
try_shaderc(whole shaderc)
try_shaderc(static shaderc_combined glslang MachineIndependent OSDependent HLSL OGLCompiler GenericCodeGen SPIRV
            SPIRV-Tools-opt SPIRV-Tools)
if(NOT SHADERC_LIBRARIES)
  message(FATAL_ERROR "No shaderc library links. docs/install.md names the packages")
endif()
