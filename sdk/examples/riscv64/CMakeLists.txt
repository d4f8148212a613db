cmake_minimum_required(VERSION 3.25)
project(cgen-riscv64 C)
find_package(cgen REQUIRED)

# The family is the C, and the processor a description that requires it.
cgen_add_plugin(riscv SOURCES family.c calls.c frame.c select.c)
cgen_add_plugin(riscv-rv64 DESCRIPTION description REQUIRES riscv)

enable_testing()
add_test(NAME conformance COMMAND cgen::plugin check riscv-rv64)
set_tests_properties(conformance PROPERTIES ENVIRONMENT CGEN_PLUGIN_PATH=${PROJECT_BINARY_DIR})
