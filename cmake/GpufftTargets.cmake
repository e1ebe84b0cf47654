# SPDX-License-Identifier: GPL-3.0-or-later
# Kinds of target that several folders make.

# Defines a function in gr::gpufft, named with its namespace, that gives the text of each
# header in a folder.
function(gpufft_embed_headers target folder function)
    get_filename_component(folder ${folder} ABSOLUTE)
    file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.h)
    string(REGEX REPLACE ".*::(.*)" "\\1.cc" output ${function})
    set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DFUNCTION=${function}
                -DOUTPUT=${output} -P ${script}
        DEPENDS ${headers} ${script}
        VERBATIM)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${output})
endfunction()

# Whatever selects a device depends on this.
add_custom_target(gpufft_backends)

# gpufft_add_backend(NAME SOURCE...): NAME.so, a module that lib/device loads.
function(gpufft_add_backend name)
    add_library(gpufft_${name} MODULE ${ARGN})
    set_target_properties(gpufft_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
    target_include_directories(gpufft_${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
    target_link_libraries(gpufft_${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    add_dependencies(gpufft_backends gpufft_${name})
endfunction()
