# Defines Libcrypto::Libcrypto, static where the distribution has that. Only the digests are used,
# so the libraries that CMake's own FindOpenSSL would add are not needed.
find_path(Libcrypto_INCLUDE_DIR openssl/sha.h)
find_path(Libcrypto_CONFIG_DIR openssl/opensslconf.h)
find_library(Libcrypto_LIBRARY NAMES libcrypto.a crypto)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Libcrypto REQUIRED_VARS Libcrypto_LIBRARY Libcrypto_INCLUDE_DIR
                                  Libcrypto_CONFIG_DIR)

if(Libcrypto_FOUND AND NOT TARGET Libcrypto::Libcrypto)
  add_library(Libcrypto::Libcrypto UNKNOWN IMPORTED)
  set_target_properties(Libcrypto::Libcrypto PROPERTIES
    IMPORTED_LOCATION "${Libcrypto_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Libcrypto_INCLUDE_DIR};${Libcrypto_CONFIG_DIR}")
endif()
