# SPDX-License-Identifier: GPL-3.0-or-later

gpufft_python_extension(gpufft_python
    conversions.cc drop_ins.cc gil.cc module.cc transforms.cc vector_operations.cc)

# Nothing here is hot, and each file would spend most of its time on the same headers.
set_target_properties(gpufft_python PROPERTIES UNITY_BUILD ON)
target_compile_options(gpufft_python PRIVATE -O1)
