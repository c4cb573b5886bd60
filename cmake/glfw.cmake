# The module enki.glfw, which only enki.window loads. Without GLFW it is left out, as it is with
# -DCMAKE_DISABLE_FIND_PACKAGE_glfw3=ON.
find_package(glfw3 3.3 QUIET)
if(NOT glfw3_FOUND)
  message(STATUS "GLFW was not found, so enki.window will raise an error. See docs/install.md")
  return()
endif()

add_lua_module(glfw_module glfw src/glfw/glfw.c "${os_folder}/library.c")
set_target_properties(glfw_module PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
target_compile_options(glfw_module PRIVATE -Wall -Wextra)
target_include_directories(glfw_module PRIVATE src)
target_link_libraries(glfw_module PRIVATE glfw Vulkan::Vulkan ${CMAKE_DL_LIBS})
