# The specs' native programs. They are built only with -DENKI_SPEC_PROGRAMS=ON, and never installed.
add_library(shim MODULE shim_lua.c shim_vulkan.c)
add_library(made_up MODULE made_up.c "${PROJECT_SOURCE_DIR}/src/gpu/quirks.c")
target_include_directories(made_up PRIVATE "${PROJECT_SOURCE_DIR}/src")
add_library(c_array MODULE c_array.c)
target_include_directories(c_array PRIVATE "${PROJECT_SOURCE_DIR}/include")
add_executable(host host.c)
add_executable(host_example "${PROJECT_SOURCE_DIR}/examples/host.c")
target_include_directories(host_example PRIVATE "${PROJECT_SOURCE_DIR}/include")
set(programs shim made_up c_array host host_example)

if(WIN32)
  target_sources(shim PRIVATE windows/shim_system.c)
else()
  target_sources(shim PRIVATE shim_system.c)
  file(GLOB pose_sources CONFIGURE_DEPENDS pose/*.c)
  add_library(pose MODULE ${pose_sources})
  file(GENERATE OUTPUT pose.json CONTENT
       [[{"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": "./pose.so"}}]])
  add_library(keep_loaded MODULE keep_loaded.c)
  list(APPEND programs pose keep_loaded)
  # These are preloaded ahead of the sanitizer, and so cannot use it.
  set_target_properties(shim pose keep_loaded PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
  # Lazy, because it is also preloaded into programs that have no Lua.
  target_link_options(shim PRIVATE -Wl,-z,lazy)

  find_library(LUA_STATIC_LIBRARY NAMES liblua${lua_version}.a lua NAMES_PER_DIR HINTS "${LUA_INCLUDE_DIR}/../lib" REQUIRED)
  foreach(program host host_example)
    set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON)
    target_link_libraries(${program} PRIVATE -Wl,--whole-archive "${LUA_STATIC_LIBRARY}" -Wl,--no-whole-archive m)
  endforeach()
endif()

foreach(program IN LISTS programs)
  link_to_lua(${program})
  set_target_properties(${program} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
  target_compile_options(${program} PRIVATE -Wall -Wextra)
  target_include_directories(${program} SYSTEM PRIVATE ${Vulkan_INCLUDE_DIRS})
  target_link_libraries(${program} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

add_executable(compile compile.c)
set_target_properties(compile PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_link_libraries(compile PRIVATE compiler_objects)

add_custom_target(spec_programs DEPENDS ${programs} compile)
