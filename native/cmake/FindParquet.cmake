# Defines Parquet::shared, which brings Arrow with it. Arrow's wheel has no CMake package.
find_path(Parquet_INCLUDE_DIR parquet/file_reader.h)
find_library(Parquet_LIBRARY libparquet.so)
find_library(Parquet_ARROW_LIBRARY libarrow.so)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Parquet
  REQUIRED_VARS Parquet_LIBRARY Parquet_ARROW_LIBRARY Parquet_INCLUDE_DIR)

if(Parquet_FOUND AND NOT TARGET Parquet::shared)
  add_library(Parquet::shared SHARED IMPORTED)
  set_target_properties(Parquet::shared PROPERTIES
    IMPORTED_LOCATION "${Parquet_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Parquet_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${Parquet_ARROW_LIBRARY}")
endif()
