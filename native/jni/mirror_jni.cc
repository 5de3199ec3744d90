// The entry points of millrace.runtime.state.NativeMirror.

#include <jni.h>

#include <array>

#include "core/errors.h"
#include "jni/guard.h"
#include "jni/java_source.h"
#include "mirror/export.h"
#include "mirror/flink_bytes.h"
#include "mirror/import.h"
#include "state/state_store.h"

namespace millrace {
namespace {

// Reads what StockEntries.java writes.
class JavaEntries final : public FlinkEntrySource {
 public:
  explicit JavaEntries(ByteSource& bytes) : bytes_(bytes) {}

  bool Next(FlinkEntry& entry) override {
    std::array<char, 13> header{};
    if (!bytes_.Read(header)) return false;
    FlinkInput in({header.data(), header.size()});
    entry.state = static_cast<uint32_t>(in.ReadNumber(4));
    entry.has_ttl = in.ReadNumber(1) != 0;
    entry.key.resize(in.ReadNumber(4));
    entry.value.resize(in.ReadNumber(4));
    MILLRACE_CHECK(bytes_.Read(entry.key) && bytes_.Read(entry.value), "an entry is cut short");
    return true;
  }

 private:
  ByteSource& bytes_;
};

// Calls the Java object's `void accept(byte[])`.
ByteSink JavaSink(JNIEnv* env, jobject sink) {
  jmethodID accept = env->GetMethodID(env->GetObjectClass(sink), "accept", "([B)V");
  CheckJava(env);
  return [=](std::string_view bytes) {
    constexpr size_t kLongestPiece = size_t{1} << 20;
    for (size_t at = 0; at < bytes.size(); at += kLongestPiece) {
      jbyteArray piece = ToJavaBytes(env, bytes.substr(at, kLongestPiece));
      env->CallVoidMethod(sink, accept, piece);
      env->DeleteLocalRef(piece);
      CheckJava(env);
    }
  };
}

}  // namespace

extern "C" {

JNIEXPORT jbyteArray JNICALL Java_millrace_runtime_state_NativeMirror_describe(JNIEnv* env, jclass,
                                                                               jlong store) {
  return Guarded(env, [&] {
    return ToJavaBytes(env, WriteManifest(FromHandle<StateStore>(store).DeclaredTables()));
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeMirror_importKeyGroup(
    JNIEnv* env, jclass, jlong store, jbyteArray manifest, jint key_group, jint max_parallelism,
    jlong now, jobject source, jbyteArray buffer) {
  Guarded(env, [&] {
    const std::vector<MirroredTable> tables = ParseManifest(FromJavaBytes(env, manifest));
    JavaSource bytes(env, source, buffer);
    JavaEntries entries(bytes);
    FromHandle<StateStore>(store).RestoreKeyGroup(
        key_group, *ImportKeyGroup(tables, key_group, max_parallelism, now, entries));
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeMirror_exportKeyGroup(
    JNIEnv* env, jclass, jbyteArray manifest, jint key_group, jint max_parallelism, jobject source,
    jbyteArray buffer, jobject sink) {
  Guarded(env, [&] {
    JavaSource section(env, source, buffer);
    ExportKeyGroup(ParseManifest(FromJavaBytes(env, manifest)), key_group, max_parallelism, section,
                   JavaSink(env, sink));
  });
}

}  // extern "C"
}  // namespace millrace
