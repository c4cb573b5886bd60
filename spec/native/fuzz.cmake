# scripts/fuzz has CMake include this ahead of the project's own targets, which then report their coverage.
add_compile_options(-fsanitize=fuzzer-no-link)

add_executable(fuzz_compiler "${CMAKE_CURRENT_LIST_DIR}/fuzz_compiler.c")
set_target_properties(fuzz_compiler PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_compile_options(fuzz_compiler PRIVATE -fsanitize=address,undefined)
target_link_options(fuzz_compiler PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz_compiler PRIVATE compiler_objects)
