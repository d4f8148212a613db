cmake_minimum_required(VERSION 3.25)
project(amdgpu-gfx1250 C)

find_package(cgen REQUIRED)

cgen_add_plugin(amdgpu-gfx1250 REQUIRES amdgpu DESCRIPTION description ABILITIES gfx1250_ability
                SOURCES semantics/semantics.c semantics/elements.c semantics/products.c)
target_link_libraries(amdgpu-gfx1250 PRIVATE m)

enable_testing()
add_test(NAME conformance COMMAND cgen::plugin check $<TARGET_FILE:amdgpu-gfx1250>)
