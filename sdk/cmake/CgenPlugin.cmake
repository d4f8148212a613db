# cgen_add_plugin(NAME [DESCRIPTION FILE [REQUIRES PLUGIN] [DEPENDS FILE...] [ABILITIES FUNCTION]]
#                 [SOURCES FILE...])
#
# Builds NAME.so in CGEN_PLUGIN_OUTPUT_DIRECTORY if that is set, else in the current binary folder.
# A DESCRIPTION, a file or a folder of them, is compiled, embedded and given an entry point, so that
# such a plugin needs no C. DEPENDS lists the other files that it reads, and ABILITIES names the
# function of SOURCES that is CgenPlugin's `ability`. Without a description, SOURCES define
# cgen_plugin_entry.
function(cgen_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "DESCRIPTION;REQUIRES;ABILITIES" "DEPENDS;SOURCES")
  add_library(${name} MODULE ${plugin_SOURCES})
  target_link_libraries(${name} PRIVATE cgen::abi)
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
  # Each segment and each page of start-up code costs every compilation some microseconds.
  target_link_options(${name} PRIVATE LINKER:-z,noseparate-code)
  if(NOT plugin_SOURCES) # then it imports nothing, and has no table of addresses to guard
    target_link_options(${name} PRIVATE -nostartfiles LINKER:-z,norelro)
  endif()
  if(CGEN_PLUGIN_OUTPUT_DIRECTORY)
    set_target_properties(${name} PROPERTIES
                          LIBRARY_OUTPUT_DIRECTORY "${CGEN_PLUGIN_OUTPUT_DIRECTORY}")
  endif()
  if(NOT plugin_DESCRIPTION)
    return()
  endif()

  cmake_path(ABSOLUTE_PATH plugin_DESCRIPTION)
  find_program(XXD xxd REQUIRED)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(GLOB files CONFIGURE_DEPENDS ${plugin_DESCRIPTION}/*.desc)
  if(CGEN_IN_TREE)
    set(compiler cgen-compile-description)
    set(arguments ${plugin_DESCRIPTION} ${stem}.image)
  else()
    set(compiler cgen::plugin)
    set(arguments compile ${plugin_DESCRIPTION} -o ${stem}.image)
    # Plugins that extend this one by name look for its description beside it.
    if(NOT plugin_DESCRIPTION PATH_EQUAL "${stem}.desc")
      file(GENERATE OUTPUT $<TARGET_FILE_DIR:${name}>/${name}.desc
           CONTENT "extends \"${plugin_DESCRIPTION}\"\n")
    endif()
  endif()
  # The image becomes a string, which compiles ten times as fast as a list of numbers. One that has
  # not changed is not compiled into the plugin again.
  add_custom_command(
    OUTPUT ${stem}.image
    BYPRODUCTS ${stem}.inc
    COMMAND ${compiler} ${arguments}
    COMMAND ${XXD} -p ${stem}.image | sed -e [[s/../\\x&/g]] -e [[s/.*/"&"/]] > ${stem}.new
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${stem}.new ${stem}.inc
    DEPENDS ${compiler} ${plugin_DESCRIPTION} ${files} ${plugin_DEPENDS}
    COMMENT "Compiling the description of ${name}"
    VERBATIM)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin-entry.c.in ${stem}.c @ONLY)
  target_sources(${name} PRIVATE ${stem}.c ${stem}.image)
endfunction()
