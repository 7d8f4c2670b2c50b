find_package(FastFloat REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gradus_add_module(data SOURCES ${sources} LINK gradus::gradus gradus_support)
target_link_libraries(gradus_data PRIVATE FastFloat::fast_float OpenMP::OpenMP_CXX)
# In a unity build g++ takes each file for a header, and so objects to its file-local types.
# clang-tidy, which is given the same flags, does not know the first.
target_compile_options(gradus_data PRIVATE
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wno-unknown-warning-option>")
