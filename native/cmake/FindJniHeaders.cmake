# Defines JniHeaders::JniHeaders from $JAVA_HOME, or else from the JDK whose javac is on the PATH.
# CMake's own FindJNI also wants libjvm and AWT, which a headless JDK may lack and we never link.
find_program(JAVAC javac)
if(JAVAC)
  file(REAL_PATH "${JAVAC}" javac_file)
  cmake_path(GET javac_file PARENT_PATH jdk_bin)
endif()
find_path(JNI_INCLUDE_DIR jni.h HINTS "$ENV{JAVA_HOME}/include" "${jdk_bin}/../include")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(JniHeaders REQUIRED_VARS JNI_INCLUDE_DIR)

if(JniHeaders_FOUND AND NOT TARGET JniHeaders::JniHeaders)
  add_library(JniHeaders::JniHeaders INTERFACE IMPORTED)
  target_include_directories(JniHeaders::JniHeaders INTERFACE "${JNI_INCLUDE_DIR}"
                             "${JNI_INCLUDE_DIR}/linux")
endif()
