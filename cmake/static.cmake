# libenki.a, and the enki.pc that says what to link it with.
if(APPLE OR WIN32)
  message(FATAL_ERROR "ENKI_STATIC is for Linux only")
endif()
embed(embedded_lua lua lua)
add_library(preload_objects OBJECT src/binding/preload.c embedded_lua.c)
set_target_properties(preload_objects PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
target_link_libraries(preload_objects PRIVATE core_objects)

# One object with one global symbol, so that no name of enki's can clash with one of the program's.
set(objects $<TARGET_OBJECTS:compiler_objects> $<TARGET_OBJECTS:core_objects> $<TARGET_OBJECTS:preload_objects>)
add_custom_command(
  OUTPUT enki.o
  COMMAND "${CMAKE_LINKER}" -r -o enki.o ${objects}
  COMMAND "${CMAKE_OBJCOPY}" --keep-global-symbol=enki_preload enki.o
  DEPENDS compiler_objects core_objects preload_objects ${objects}
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(static STATIC enki.o)
set_target_properties(static PROPERTIES OUTPUT_NAME enki LINKER_LANGUAGE C)

set(link_flags "")
foreach(library IN LISTS libraries ITEMS m ${CMAKE_DL_LIBS})
  if(library STREQUAL "Threads::Threads")
    continue()
  elseif(TARGET ${library})
    string(APPEND link_flags " $<TARGET_FILE:${library}>")
  elseif(IS_ABSOLUTE "${library}")
    string(APPEND link_flags " ${library}")
  else()
    string(APPEND link_flags " -l${library}")
  endif()
endforeach()
file(STRINGS lua/enki/init.lua version REGEX "_VERSION = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
file(GENERATE OUTPUT enki.pc CONTENT "prefix=\${pcfiledir}/../..
Name: enki
Description: GPU compute for Lua, as a static library
Version: ${version}
Cflags: -I\${prefix}/include
Libs: \${prefix}/lib/libenki.a${link_flags} -pthread
")
install(TARGETS static ARCHIVE DESTINATION lib)
install(FILES "${PROJECT_BINARY_DIR}/enki.pc" DESTINATION lib/pkgconfig)
