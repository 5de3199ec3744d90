#include "rocks/scanner.h"

#include <utility>

#include "rocks/status.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

// The first key after all that start with `prefix`.
void SetEnd(std::string_view prefix, std::string& end) {
  const size_t last = prefix.find_last_not_of('\xff');
  if (last == prefix.npos) {
    end.assign(kTierPrefixSize, '\xff');  // The catalog is the last record, and before this.
    return;
  }
  end.assign(prefix.substr(0, last + 1));
  end.back() = static_cast<char>(static_cast<unsigned char>(end.back()) + 1);
}

}  // namespace

Scanner::Scanner(rocksdb::DB& db, rocksdb::ReadOptions options)
    : db_(db), options_(std::move(options)) {
  options_.iterate_upper_bound = &bound_;
}

void Scanner::Scan(std::string_view prefix, std::string_view from, const TierReader::Visit& visit) {
  SetEnd(prefix, end_);
  bound_ = end_;
  rocksdb::Iterator& records = IteratorFor(prefix);
  for (records.Seek(from); records.Valid(); records.Next()) {
    if (!visit(records.key().ToStringView(), records.value().ToStringView())) return;
  }
  Require(records.status(), "read");
}

void Scanner::Reset() {
  filtered_.reset();
  unfiltered_.reset();
}

rocksdb::Iterator& Scanner::IteratorFor(std::string_view prefix) {
  const bool filtered = prefix.size() >= kTierPrefixSize;
  std::unique_ptr<rocksdb::Iterator>& kept = filtered ? filtered_ : unfiltered_;
  if (kept == nullptr) {
    options_.total_order_seek = !filtered;
    kept.reset(db_.NewIterator(options_));
  }
  return *kept;
}

}  // namespace millrace
