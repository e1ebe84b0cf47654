# SPDX-License-Identifier: GPL-3.0-or-later

file(GLOB blocks CONFIGURE_DEPENDS *.block.yml)
install(FILES ${blocks} DESTINATION ${GRC_BLOCKS_DIR})
