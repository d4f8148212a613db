add_executable(benchmark-latency latency.c)
target_link_libraries(benchmark-latency PRIVATE cgen::cgen PkgConfig::GLIB)
add_test(NAME benchmark/tables.test COMMAND ${PROJECT_SOURCE_DIR}/tests/run-file ${PROJECT_BINARY_DIR}
                                            ${CMAKE_CURRENT_SOURCE_DIR}/tables.test)
