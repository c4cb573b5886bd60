# What depends on the operating system: os_folder and os_sources, and where its libraries are.
if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
  message(FATAL_ERROR "enki needs GCC or Clang. On Windows, use MSYS2's: see docs/install.md")
endif()

if(WIN32)
  set(os_folder "${PROJECT_SOURCE_DIR}/src/os/windows")
  # Microsoft's own printf is not C11's.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
else()
  set(os_folder "${PROJECT_SOURCE_DIR}/src/os/posix")
endif()
file(GLOB os_sources CONFIGURE_DEPENDS src/os/*.c "${os_folder}/*.c")
# Only these may call what C11 lacks.
set_source_files_properties(${os_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)

if(APPLE)
  # `brew shellenv` sets the first.
  list(APPEND CMAKE_PREFIX_PATH $ENV{HOMEBREW_PREFIX} /opt/homebrew /usr/local)
  # MoltenVK can stand in for the loader.
  find_library(Vulkan_LIBRARY NAMES vulkan MoltenVK)
endif()
