// The libFuzzer target for all decoders. A set-up is a folder that Corpus.java has written.
//
// An input is a header and a text. The header picks a set-up, the fields that are demanded, and
// whether the text is a message or a file. Besides what the sanitizers find, these are faults: an
// exception, a refused message that changes the next one's rows, and rows of a file that depend on
// where its chunks end. Rows with all their fields are encoded too.
#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/row_codec.h"
#include "formats/files/file_decoder.h"
#include "formats/message_decoder.h"
#include "formats/message_encoder.h"
#include "fuzz/target.h"

namespace millrace {
namespace {

struct Header {
  uint16_t setup;
  uint8_t mode;    // The lowest bit is set for a file, and the others pick the demand.
  uint8_t detail;  // The byte that pads a message, or the size of a file's chunks.
};

enum Demanded : uint8_t { kAllFields, kOddFields, kNoField, kDemandCount };

constexpr int kBatchSize = 5;

template <typename Item>
std::string JsonList(size_t size, Item item) {
  std::string list = "[";
  for (size_t i = 0; i < size; ++i) list += (i == 0 ? "" : ",") + item(i);
  return list + "]";
}

std::string Positions(size_t size) {
  return JsonList(size, [](size_t i) { return std::to_string(i); });
}

Json WithMembers(const std::string& object, const std::string& members) {
  return Json::Parse("{" + members + "," + object.substr(1));
}

class Setup {
 public:
  explicit Setup(const std::filesystem::path& folder) : config_(ReadFile(folder / "decoder.json")) {
    const Json config = Json::Parse(config_);
    type_ = Type::FromJson(config["type"]);
    reads_lines_ = config["codec"].AsString() != "csv";
    MakeEncoder(ReadFile(folder / "encoder.json"));
  }

  void DecodeMessage(std::string_view text, Demanded demanded, char padding) {
    Messages& messages = messages_[demanded];
    if (!messages.decoder) messages.decoder = std::make_unique<MessageDecoder>(Config(demanded));
    std::optional<std::string> rows = Decode(demanded, text, padding);
    if (!rows && messages.good_rows) {
      Require(Decode(demanded, messages.good, padding) == messages.good_rows,
              "a refused message has changed the rows of the next");
    } else if (rows && rows->size() > messages.good_rows.value_or("").size()) {
      messages.good = text;
      messages.good_rows = std::move(rows);
    }
  }

  void DecodeFile(std::string text, Demanded demanded, size_t chunk_size) {
    if (!files_[demanded]) files_[demanded] = std::make_unique<FileDecoder>(Config(demanded));
    if (reads_lines_ && !text.ends_with('\n')) text += '\n';
    const std::optional<std::string> whole = Read(demanded, text, text.size());
    const std::optional<std::string> cut = Read(demanded, text, chunk_size);
    Require(!whole || !cut || whole == cut, "a file's rows depend on where its chunks end");
  }

 private:
  struct Messages {
    std::unique_ptr<MessageDecoder> decoder;
    // The message that has filled the most so far, and its rows.
    std::string good;
    std::optional<std::string> good_rows;
  };

  // Only if it takes the first of the decoded fields: a decoder may project, or add metadata.
  void MakeEncoder(const std::string& config) {
    if (config.empty()) return;
    const std::vector<Type> fields = Type::FromJson(Json::Parse(config)["type"]).children;
    for (size_t i = 0; i < fields.size(); ++i) {
      if (i == type_.children.size() || fields[i].ToString() != type_.children[i].ToString()) {
        return;
      }
    }
    encoder_ = std::make_unique<MessageEncoder>(
        WithMembers(config, "\"fields\":" + Positions(fields.size())));
  }

  Json Config(Demanded demanded) const {
    const size_t size = type_.children.size();
    const std::string demand = JsonList(size, [&](size_t i) {
      const bool kept = demanded == kAllFields || (demanded == kOddFields && i % 2 == 1);
      return std::string(kept ? "true" : "false");
    });
    return WithMembers(config_, "\"batchSize\":" + std::to_string(kBatchSize) +
                                    ",\"demand\":" + demand + ",\"origins\":" + Positions(size) +
                                    ",\"lines\":" + (reads_lines_ ? "true" : "false"));
  }

  // Nothing if the message is one for Flink.
  std::optional<std::string> Decode(Demanded demanded, std::string_view text, char padding) {
    std::vector<char> bytes(text.size() + kMessagePadding, padding);
    *std::ranges::copy(text, bytes.begin()).out = '\n';
    const std::string_view message(bytes.data(), text.size());
    const MessageDecoder::Result& result = messages_[demanded].decoder->Decode({&message, 1});
    if (result.unsure) return std::nullopt;
    std::string rows;
    Consume(result.batch, demanded, rows);
    return rows;
  }

  // The rows, and the records for Flink between them. Nothing if the whole file is for Flink.
  std::optional<std::string> Read(Demanded demanded, std::string_view text, size_t chunk_size) {
    using Stop = RecordCursor::Stop;
    FileDecoder& file = *files_[demanded];
    file.BeginSplit(nullptr);
    std::string rows;
    do {
      size_t size = std::min(chunk_size, text.size());
      if (reads_lines_) size = text.find('\n', size - 1) + 1;
      CopyBytes(file.MakeRoom(size), text.data(), size);
      text.remove_prefix(size);
      file.BeginChunk(text.empty());
      for (Stop stop = Stop::kFullBatch; stop != Stop::kEndOfChunk;) {
        stop = file.Decode(0).stop;
        Consume(file.batch(), demanded, rows);
        if (stop == Stop::kFileForFlink) return std::nullopt;
        if (stop == Stop::kRecordForFlink) rows += file.cursor().record();
      }
    } while (!text.empty());
    return rows;
  }

  // Reads every byte of the batch.
  void Consume(const Batch& batch, Demanded demanded, std::string& rows) {
    if (batch.size == 0) return;
    arena_.Reset();
    const auto stored = EncodeRows(type_, batch.fields(), batch.size, RowForm::kStored, arena_);
    for (uint32_t row = 0; row < batch.size; ++row) {
      rows += static_cast<char>(batch.kind(row));
      rows += stored[row];
    }
    if (demanded != kAllFields || !encoder_) return;
    for (uint32_t row = 0; row < batch.size;) row += encoder_->Encode(batch, row).size();
  }

  const std::string config_;
  Type type_;
  bool reads_lines_;
  std::array<Messages, kDemandCount> messages_;
  std::array<std::unique_ptr<FileDecoder>, kDemandCount> files_;
  std::unique_ptr<MessageEncoder> encoder_;
  Arena arena_;
};

std::vector<std::unique_ptr<Setup>>& Setups() {
  static std::vector<std::unique_ptr<Setup>> setups;
  return setups;
}

void AddSeeds(uint16_t setup, const std::filesystem::path& folder, size_t most) {
  constexpr size_t kMessagesInFile = 8;
  const auto add = [&](uint8_t mode, size_t number, const std::string& text) {
    std::string seed;
    AppendWord(Header{setup, mode, static_cast<uint8_t>(number)}, seed);
    AddSeed(seed + text);
  };
  std::error_code absent;
  std::string file;
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "messages", absent)) {
    if (count == most) break;
    const std::string message = ReadFile(entry.path());
    if (count < kMessagesInFile) file += message + '\n';
    add(0, count++, message);
  }
  add(1, count, file);
}

}  // namespace

void PrepareTarget(const std::vector<std::filesystem::path>& setups) {
  constexpr size_t kMostSeeds = 1500;
  Require(!setups.empty(), "--setups=FILE names no set-up");
  for (const std::filesystem::path& folder : setups) {
    AddSeeds(Setups().size(), folder, std::max<size_t>(kMostSeeds / setups.size(), 2));
    Setups().push_back(std::make_unique<Setup>(folder));
  }
}

void RunInput(std::string_view input) {
  constexpr size_t kLeastChunk = 4;
  if (input.size() < sizeof(Header)) return;
  const auto header = Load<Header>(input.data());
  input.remove_prefix(sizeof(Header));
  Setup& setup = *Setups()[header.setup % Setups().size()];
  const auto demanded = static_cast<Demanded>(header.mode / 2 % kDemandCount);
  if (header.mode % 2 == 0) {
    setup.DecodeMessage(input, demanded, static_cast<char>(header.detail));
  } else {
    setup.DecodeFile(std::string(input), demanded, kLeastChunk + header.detail);
  }
}

}  // namespace millrace
