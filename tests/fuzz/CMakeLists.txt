# The fuzzers need the build of scripts/sanitize. Elsewhere this only tells linters their flags.
function(add_fuzzer name)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL harness.c judge.c ${ARGN})
  target_link_libraries(fuzz-${name} PRIVATE cgen-internals ${GLIB_STATIC_LIBRARIES})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  if(CMAKE_C_FLAGS MATCHES "-fsanitize=[^ ]*fuzzer")
    set_target_properties(fuzz-${name} PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
endfunction()

add_fuzzer(text ir.c mutation.c words.c)
add_fuzzer(bitcode ir.c mutation.c records.c)
add_fuzzer(assembly assembly.c mutation.c words.c)
add_fuzzer(description description.c mutation.c words.c)
add_fuzzer(code-object code_object.c)

add_executable(test-no-memory no_memory.c)
target_link_libraries(test-no-memory PRIVATE cgen-internals)
target_link_options(test-no-memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
add_test(NAME fuzz/no-memory COMMAND test-no-memory)

add_executable(test-odd-calls odd_calls.c judge.c)
target_link_libraries(test-odd-calls PRIVATE cgen-internals)
add_test(NAME fuzz/odd-calls COMMAND test-odd-calls)

add_test(NAME fuzz/stress
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/stress ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} 45)
