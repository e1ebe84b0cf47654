# SPDX-License-Identifier: GPL-3.0-or-later
# cmake -DFOLDER=... -DOUTPUT=... -P EmbedText.cmake
# Writes the definition of device::kernel_headers(): the headers in FOLDER, as text.

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.h)
set(entries "")
foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} text)
    string(APPEND entries "{ \"${name}\", R\"gpufft_text(${text})gpufft_text\" },\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"device/kernel_headers.h\"
namespace gr::gpufft::device {
const header_map& kernel_headers()
{
static const header_map headers{\n${entries}};
return headers;
}
}
")
