# The module enki.glfw, which only enki.window loads. Without GLFW it is left out, as it is with
# -DCMAKE_DISABLE_FIND_PACKAGE_glfw3=ON.
find_package(glfw3 3.3 QUIET)
if(NOT glfw3_FOUND)
  message(STATUS "GLFW was not found, so enki.window will raise an error. On Debian and Ubuntu: apt install libglfw3-dev")
  return()
endif()

add_library(glfw_module MODULE src/glfw/glfw.c)
set_target_properties(
  glfw_module
  PROPERTIES C_STANDARD 11
             C_EXTENSIONS OFF
             C_VISIBILITY_PRESET hidden
             PREFIX ""
             OUTPUT_NAME glfw
             LIBRARY_OUTPUT_DIRECTORY enki
             INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_options(glfw_module PRIVATE -Wall -Wextra)
target_include_directories(glfw_module PRIVATE src)
target_include_directories(glfw_module SYSTEM PRIVATE "${LUA_INCLUDE_DIR}" ${Vulkan_INCLUDE_DIRS})
target_link_libraries(glfw_module PRIVATE glfw)
if(APPLE)
  target_link_options(glfw_module PRIVATE -undefined dynamic_lookup)
else()
  # It stays loaded after lua_close, because its connection to the display does.
  target_link_options(glfw_module PRIVATE -Wl,-z,nodelete)
endif()
install(TARGETS glfw_module LIBRARY DESTINATION "${ENKI_LIB_DIR}/enki")
