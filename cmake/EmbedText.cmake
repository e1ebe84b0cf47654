# SPDX-License-Identifier: GPL-3.0-or-later
# cmake -DFOLDER=... -DFUNCTION=... -DOUTPUT=... -P EmbedText.cmake
# Writes the source for gpufft_embed_headers().

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.h)
set(entries "")
foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} text)
    string(APPEND entries "{ \"${name}\", R\"gpufft_text(${text})gpufft_text\" },\n")
endforeach()
string(REGEX MATCH "(.*)::(.*)" ignored ${FUNCTION})
file(WRITE ${OUTPUT} "#include \"device/kernel_headers.h\"
namespace gr::gpufft::${CMAKE_MATCH_1} {
const device::header_map& ${CMAKE_MATCH_2}()
{
static const device::header_map headers{\n${entries}};
return headers;
}
}
")
