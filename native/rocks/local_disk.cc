#include "rocks/local_disk.h"

#include <rocksdb/file_system.h>

#include <memory>
#include <string>

namespace millrace {
namespace {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

// RocksDB would wait for space and try again. A flush during that may report success without
// having written, and a checkpoint would then lack the write buffer.
IOStatus Final(const IOStatus& status) {
  return status.IsNoSpace() ? IOStatus::IOError(status.getState()) : status;
}

class LocalFile final : public rocksdb::FSWritableFileOwnerWrapper {
 public:
  LocalFile(std::unique_ptr<FSWritableFile> file, bool is_text_log)
      : FSWritableFileOwnerWrapper(std::move(file)), is_text_log_(is_text_log) {}

  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  IODebugContext* debug) override {
    const IOStatus status = target()->Append(data, options, debug);
    // The logger writes on after an error, which trips an assertion that ends the process.
    return is_text_log_ ? IOStatus::OK() : Final(status);
  }

  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  const rocksdb::DataVerificationInfo&, IODebugContext* debug) override {
    return Append(data, options, debug);
  }

  IOStatus Close(const IOOptions& options, IODebugContext* debug) override {
    return Final(target()->Close(options, debug));
  }

  IOStatus Sync(const IOOptions&, IODebugContext*) override { return IOStatus::OK(); }
  IOStatus Fsync(const IOOptions&, IODebugContext*) override { return IOStatus::OK(); }

 private:
  const bool is_text_log_;
};

class UnsyncedDirectory final : public rocksdb::FSDirectory {
 public:
  IOStatus Fsync(const IOOptions&, IODebugContext*) override { return IOStatus::OK(); }
  IOStatus Close(const IOOptions&, IODebugContext*) override { return IOStatus::OK(); }
};

class LocalFileSystem final : public rocksdb::FileSystemWrapper {
 public:
  LocalFileSystem() : FileSystemWrapper(FileSystem::Default()) {}

  const char* Name() const override { return "millrace.LocalDisk"; }

  IOStatus NewWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    return Wrap(target()->NewWritableFile(name, options, file, debug), name, *file);
  }

  IOStatus ReopenWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                              std::unique_ptr<rocksdb::FSWritableFile>* file,
                              IODebugContext* debug) override {
    return Wrap(target()->ReopenWritableFile(name, options, file, debug), name, *file);
  }

  // The wrapper's would not open its file through this class.
  IOStatus NewLogger(const std::string& name, const IOOptions& options,
                     std::shared_ptr<rocksdb::Logger>* logger, IODebugContext* debug) override {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    return FileSystem::NewLogger(name, options, logger, debug);
  }

  IOStatus NewDirectory(const std::string&, const IOOptions&,
                        std::unique_ptr<rocksdb::FSDirectory>* directory,
                        IODebugContext*) override {
    *directory = std::make_unique<UnsyncedDirectory>();
    return IOStatus::OK();
  }

 private:
  static IOStatus Wrap(const IOStatus& opened, const std::string& name,
                       std::unique_ptr<rocksdb::FSWritableFile>& file) {
    if (opened.ok()) file = std::make_unique<LocalFile>(std::move(file), name.ends_with("LOG"));
    return Final(opened);
  }
};

}  // namespace

rocksdb::Env* LocalDisk() {
  static rocksdb::Env* const env =
      rocksdb::NewCompositeEnv(std::make_shared<LocalFileSystem>()).release();
  return env;
}

}  // namespace millrace
