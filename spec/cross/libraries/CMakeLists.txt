# What enki and busted need on Windows, from the Debian source packages that are unpacked in SOURCES.
cmake_minimum_required(VERSION 3.18)
project(libraries C CXX)

foreach(package spirv-tools glslang shaderc libpng1.6 glfw3 libcsv lua5.4 lua-filesystem lua-term lua-system)
  file(GLOB ${package} "${SOURCES}/${package}-*/CMakeLists.txt" "${SOURCES}/${package}-*/debian")
  list(GET ${package} 0 ${package})
  get_filename_component(${package} "${${package}}" DIRECTORY)
endforeach()
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)

# shaderc links the optimizer, and enki never runs it. So it is built as quickly as it can be.
set(SPIRV-Headers_SOURCE_DIR "${CMAKE_INSTALL_PREFIX}")
set(SPIRV_SKIP_EXECUTABLES ON)
set(SPIRV_WERROR OFF)
add_subdirectory("${spirv-tools}" spirv-tools EXCLUDE_FROM_ALL)
target_precompile_headers(SPIRV-Tools-opt PRIVATE "${spirv-tools}/source/opt/pch_source_opt.h" "${spirv-tools}/source/opt/pass.h")
target_precompile_headers(SPIRV-Tools-static PRIVATE "${spirv-tools}/source/pch_source.h")
target_compile_options(SPIRV-Tools-opt PRIVATE -Og)
target_compile_options(SPIRV-Tools-static PRIVATE -Og)

add_compile_options(-O1)
set(ENABLE_GLSLANG_BINARIES OFF)
set(ENABLE_CTEST OFF)
add_subdirectory("${glslang}" glslang EXCLUDE_FROM_ALL)
set(SHADERC_SKIP_TESTS ON)
set(SHADERC_SKIP_EXAMPLES ON)
set(SHADERC_SKIP_COPYRIGHT_CHECK ON)
set(SHADERC_ENABLE_WERROR_COMPILE OFF)
add_subdirectory("${shaderc}" shaderc EXCLUDE_FROM_ALL)
set(PNG_TESTS OFF)
add_subdirectory("${libpng1.6}" libpng EXCLUDE_FROM_ALL)

add_library(csv SHARED "${libcsv}/libcsv.c")
target_include_directories(csv PRIVATE "${libcsv}")

file(GLOB lua_sources "${lua5.4}/src/*.c")
list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")
add_library(lua54 SHARED ${lua_sources})
target_compile_definitions(lua54 PUBLIC LUA_BUILD_AS_DLL)
target_compile_options(lua54 PRIVATE -O2)
target_include_directories(lua54 PUBLIC "${lua5.4}/src" "${PROJECT_BINARY_DIR}/lua")
set_target_properties(lua54 PROPERTIES PREFIX "")
file(GENERATE OUTPUT lua/lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")
add_executable(lua "${lua5.4}/src/lua.c")
target_link_libraries(lua PRIVATE lua54)

# Arguments: the module's path without its extension, and its sources.
function(lua_module path)
  string(MAKE_C_IDENTIFIER "module_${path}" target)
  get_filename_component(folder "${path}" DIRECTORY)
  get_filename_component(name "${path}" NAME)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE lua54)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${target})
  install(TARGETS ${target} LIBRARY DESTINATION "bin/${folder}")
endfunction()
lua_module(lfs "${lua-filesystem}/src/lfs.c")
lua_module(term/core "${lua-term}/core.c")
lua_module(system/core "${lua-system}/src/core.c" "${lua-system}/src/compat.c" "${lua-system}/src/time.c")

set(BUILD_SHARED_LIBS ON)
set(GLFW_BUILD_EXAMPLES OFF)
set(GLFW_BUILD_TESTS OFF)
set(GLFW_BUILD_DOCS OFF)
add_subdirectory("${glfw3}" glfw)

# Wine has the loader, but no library to link it by.
find_file(LOADER vulkan-1.dll PATHS /usr/lib/x86_64-linux-gnu/wine/x86_64-windows NO_CMAKE_FIND_ROOT_PATH REQUIRED)
execute_process(COMMAND gendef "${LOADER}" WORKING_DIRECTORY "${PROJECT_BINARY_DIR}")
execute_process(COMMAND x86_64-w64-mingw32-dlltool -d vulkan-1.def -l libvulkan-1.dll.a WORKING_DIRECTORY "${PROJECT_BINARY_DIR}")
install(FILES "${PROJECT_BINARY_DIR}/libvulkan-1.dll.a" DESTINATION lib)

foreach(runtime libgcc_s_seh-1 libstdc++-6 libwinpthread-1 zlib1)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${runtime}.dll OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  install(FILES "${path}" DESTINATION bin)
endforeach()

set_target_properties(shaderc png PROPERTIES EXCLUDE_FROM_ALL OFF)
install(TARGETS shaderc png csv lua54 lua)
install(DIRECTORY "${shaderc}/libshaderc/include/" DESTINATION include)
install(FILES "${libpng1.6}/png.h" "${libpng1.6}/pngconf.h" "${PROJECT_BINARY_DIR}/libpng/pnglibconf.h" "${libcsv}/csv.h"
              "${lua5.4}/src/lua.h" "${lua5.4}/src/luaconf.h" "${lua5.4}/src/lauxlib.h" "${lua5.4}/src/lualib.h"
              "${PROJECT_BINARY_DIR}/lua/lua5.4-deb-multiarch.h" DESTINATION include)
