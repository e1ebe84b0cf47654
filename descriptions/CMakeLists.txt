# SPDX-License-Identifier: GPL-3.0-or-later

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.py)
set(write ${PYTHON_EXECUTABLE} -B -m descriptions)
set(bindings ${CMAKE_CURRENT_BINARY_DIR}/blocks.cc)
set(python_files
    ${GPUFFT_BUILD_PACKAGE_DIR}/gpufft_python.pyi ${GPUFFT_BUILD_PACKAGE_DIR}/_constructors.py)
set(companion_folder ${PROJECT_BINARY_DIR}/grc)

# Only the descriptions know the names of Companion's files, so their folder starts afresh.
add_custom_command(
    OUTPUT ${bindings} ${python_files}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${companion_folder}
    COMMAND ${write} companion ${companion_folder}
    COMMAND ${write} stub ${GPUFFT_BUILD_PACKAGE_DIR}
    COMMAND ${write} binding ${CMAKE_CURRENT_BINARY_DIR}
    DEPENDS ${sources}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Writing the bindings, the stub and Companion's blocks"
    VERBATIM)
add_custom_target(gpufft_descriptions DEPENDS ${bindings} ${python_files})

set_source_files_properties(${bindings}
    TARGET_DIRECTORY gpufft_python PROPERTIES GENERATED ON)
target_sources(gpufft_python PRIVATE ${bindings})
add_dependencies(gpufft_python gpufft_descriptions)

install(FILES ${python_files} DESTINATION ${GPUFFT_PACKAGE_DIR})
install(DIRECTORY ${companion_folder}/ DESTINATION ${GRC_BLOCKS_DIR})
