#include <jni.h>
#include <parquet/metadata.h>

#include "jni/guard.h"

// Placeholder that keeps Arrow linked. Delete it with the first real entry point.
extern "C" JNIEXPORT jboolean JNICALL Java_millrace_columnar_Placeholder_x(JNIEnv*, jclass) {
  return parquet::ApplicationVersion("x").version.major == 0;
}
