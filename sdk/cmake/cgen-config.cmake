# find_package(cgen) gives:
#   cgen::cgen, cgen::static   the library, shared and static
#   cgen::abi                  the headers for plugins
#   cgen::compiler, cgen::mc, cgen::run, cgen::plugin
#                              the programs
#   cgen_add_plugin            see CgenPlugin.cmake
#   CGEN_PLUGIN_DIRECTORY      the folder of the installed plugins
include("${CMAKE_CURRENT_LIST_DIR}/cgen-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CgenPlugin.cmake")
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../../cgen" CGEN_PLUGIN_DIRECTORY)
