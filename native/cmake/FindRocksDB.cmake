# Defines RocksDB::shared. RocksDB's own CMake package would need those of all its codecs.
find_path(RocksDB_INCLUDE_DIR rocksdb/db.h)
find_library(RocksDB_LIBRARY librocksdb.so)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(RocksDB REQUIRED_VARS RocksDB_LIBRARY RocksDB_INCLUDE_DIR)

if(RocksDB_FOUND AND NOT TARGET RocksDB::shared)
  # The libraries that it needs may lie beside it. Only an old-style run path reaches those.
  cmake_path(GET RocksDB_LIBRARY PARENT_PATH rocksdb_folder)
  add_library(RocksDB::shared SHARED IMPORTED)
  set_target_properties(RocksDB::shared PROPERTIES
    IMPORTED_LOCATION "${RocksDB_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${RocksDB_INCLUDE_DIR}"
    INTERFACE_LINK_OPTIONS "LINKER:-rpath-link,${rocksdb_folder};LINKER:--disable-new-dtags")
endif()
