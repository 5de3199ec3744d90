// The libFuzzer target for snapshots. A set-up is a folder that FuzzSeedsTest.java has written,
// with a node and its state in one key group.
//
// An input picks a set-up, and is a section of ours, the entries of a savepoint of Flink's, or the
// catalog of an incremental checkpoint. A section gets matching checksums first, or it would hardly
// ever be parsed. What is restored is written again, in both forms.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/errors.h"
#include "fuzz/target.h"
#include "mirror/export.h"
#include "mirror/flink_bytes.h"
#include "mirror/import.h"
#include "plan/plan_node.h"
#include "state/crc32c.h"
#include "state/state_store.h"
#include "state/testing/fake_tier.h"
#include "state/testing/string_source.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

enum Form : uint16_t { kSection, kFlinkEntries, kCatalog, kFormCount };

struct Header {
  uint16_t setup;
  uint16_t form;
};

// Reads what ExportKeyGroup writes. A list counts as its one element.
class ExportedEntries final : public FlinkEntrySource {
 public:
  ExportedEntries(std::string_view bytes, const std::vector<MirroredTable>& tables)
      : in_(bytes), tables_(tables) {}

  bool Next(FlinkEntry& entry) override {
    bool has_entry = false;
    return Accepts<UnreadableEntry>([&] { has_entry = Read(entry); }) && has_entry;
  }

 private:
  bool Read(FlinkEntry& entry) {
    if (state_follows_) state_ = in_.ReadNumber(2);
    // Java gives only the states that the manifest has.
    if (tables_.empty() || state_ >= tables_.back().first_state + tables_.back().states.size()) {
      return false;
    }
    entry = {.state = state_, .key = std::string(in_.ReadSized())};
    entry.value = in_.ReadSized();
    entry.has_ttl = std::ranges::any_of(tables_, [&](const MirroredTable& table) {
      return table.has_ttl && state_ - table.first_state < table.states.size();
    });
    state_follows_ = entry.key.starts_with('\x80');
    if (state_follows_) entry.key[0] = 0;
    return true;
  }

  FlinkInput in_;
  const std::vector<MirroredTable>& tables_;
  uint32_t state_ = 0;
  bool state_follows_ = true;
};

std::string WithChecksums(std::string section) {
  constexpr size_t kPreamble = 16;
  constexpr size_t kFrameHeader = 8;
  uint32_t checksum = 0;
  for (size_t from = 0, at = kPreamble; at + kFrameHeader <= section.size(); from = at += 4) {
    at += kFrameHeader + Load<uint32_t>(&section[at + 4]);
    if (at + 4 > section.size()) break;
    checksum = ExtendCrc32c(checksum, std::string_view(section).substr(from, at - from));
    Store(&section[at], checksum);
  }
  return section;
}

// An operator's empty tables.
struct State {
  explicit State(const PlanNode& node) : planned(std::get<PlannedOperator>(Plan(node))) {
    planned.op->DeclareState(store);
  }

  std::string Section() {
    std::string section;
    const std::unique_ptr<Snapshot> snapshot = store.TakeSnapshot();
    for (std::string_view part; !(part = snapshot->Read(0, SIZE_MAX)).empty();) section += part;
    return section;
  }

  StateStore store{0, 0, 1};
  PlannedOperator planned;
};

class Setup {
 public:
  explicit Setup(const std::string& node)
      : node_(PlanNode::Parse(node)),
        tables_(ParseManifest(WriteManifest(State(node_).store.DeclaredTables()))) {}

  std::string Export(std::string_view section) const {
    std::string entries;
    StringSource source(section);
    ExportKeyGroup(tables_, 0, 1, source, [&](std::string_view bytes) { entries += bytes; });
    return entries;
  }

  void Restore(ByteSource& section) const {
    State state(node_);
    if (!Accepts<UserError>([&] { state.store.RestoreKeyGroup(0, section); })) return;
    const std::string written = state.Section();
    StringSource again(written);
    State(node_).store.RestoreKeyGroup(0, again);
    Accepts<UserError>([&] { Export(written); });
  }

  void Import(std::string_view bytes) const {
    ExportedEntries entries(bytes, tables_);
    Restore(*ImportKeyGroup(tables_, 0, 1, 0, entries));
  }

  std::string Catalog() const {
    const auto tier = std::make_shared<FakeTier>();
    State(node_).store.UseTier(tier);
    std::string catalog;
    tier->Get({&kTierCatalogKey, 1}, [&](size_t, std::string_view value) { catalog = value; });
    return catalog;
  }

  void OpenTier(std::string_view catalog) const {
    const auto tier = std::make_shared<FakeTier>();
    const TierChange change{TierChange::Kind::kPut, kTierCatalogKey, catalog};
    tier->Write({&change, 1}, TierWrite::kWhole);
    if (Accepts<UserError>([&] { State(node_).store.UseTier(tier); })) {
      State(node_).store.UseTier(tier);
    }
  }

 private:
  PlanNode node_;
  std::vector<MirroredTable> tables_;
};

std::vector<Setup>& Setups() {
  static std::vector<Setup> setups;
  return setups;
}

void AddSeed(Form form, const std::string& bytes) {
  std::string seed;
  AppendWord(Header{static_cast<uint16_t>(Setups().size() - 1), form}, seed);
  millrace::AddSeed(seed + bytes);
}

}  // namespace

void PrepareTarget(const std::vector<std::filesystem::path>& setups) {
  for (const std::filesystem::path& folder : setups) {
    const std::string section = ReadFile(folder / "section");
    if (section.empty()) continue;
    const Setup& setup = Setups().emplace_back(ReadFile(folder / "node.json"));
    AddSeed(kSection, section);
    AddSeed(kFlinkEntries, setup.Export(section));
    AddSeed(kCatalog, setup.Catalog());
  }
  Require(!Setups().empty(), "--setups=FILE names no set-up with state");
}

void RunInput(std::string_view input) {
  if (input.size() < sizeof(Header)) return;
  const auto header = Load<Header>(input.data());
  input.remove_prefix(sizeof(Header));
  const Setup& setup = Setups()[header.setup % Setups().size()];
  if (header.form % kFormCount == kFlinkEntries) return setup.Import(input);
  if (header.form % kFormCount == kCatalog) return setup.OpenTier(input);
  const std::string section = WithChecksums(std::string(input));
  StringSource source(section);
  setup.Restore(source);
  Accepts<UserError>([&] { setup.Export(section); });
}

}  // namespace millrace
