# SPDX-License-Identifier: GPL-3.0-or-later

file(GLOB_RECURSE files CONFIGURE_DEPENDS *.py *.pyi py.typed)
gpufft_python_files(${files})

# Writes the gr-gpufft command. It finds the package by a relative path, so that any
# prefix works with no PYTHONPATH.
function(write_launcher folder packages_from_bin)
    configure_file(gr-gpufft.in ${folder}/gr-gpufft @ONLY)
endfunction()

write_launcher(${GPUFFT_BUILD_BIN_DIR} ../site)

get_filename_component(packages ${GR_PYTHON_DIR} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH installed_packages ${CMAKE_INSTALL_FULL_BINDIR} ${packages})
write_launcher(${CMAKE_CURRENT_BINARY_DIR} ${installed_packages})
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/gr-gpufft DESTINATION ${CMAKE_INSTALL_BINDIR})

configure_file(version.py.in ${GPUFFT_BUILD_PACKAGE_DIR}/version.py @ONLY)
install(FILES ${GPUFFT_BUILD_PACKAGE_DIR}/version.py DESTINATION ${GPUFFT_PACKAGE_DIR})
