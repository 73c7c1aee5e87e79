#include "utest/report/results_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"

namespace utest {
namespace {

using Json = nlohmann::ordered_json;

// Each record's fields are listed once, for a Writer or a Reader to visit.

void visit_fields(RunRecord& run, auto& fields) {
  fields.required("version", run.version);
  fields.required("commit", run.commit);
  fields.always("argv", run.argv);
  fields.required("level", run.level);
  fields.required("seed", run.seed);
  fields.always("started", run.started);
  fields.always("system", run.system);
  fields.unless_empty("subcases", run.subcases);
  fields.unless_empty("selection", run.selection);
  fields.unless_empty("devices", run.devices);
  fields.always("shard", run.shard.index);
  fields.always("shards", run.shard.count);
}

void visit_fields(DeviceRecord& device, auto& fields) {
  fields.required("id", device.id);
  fields.always("platform", device.platform);
  fields.always("name", device.name);
  fields.always("driver", device.driver);
  fields.always("version", device.version);
  fields.always("extensions", device.extensions);
  fields.unless_empty("untested_extensions", device.untested_extensions);
  fields.always("library", device.library);
  fields.always("build_id", device.build_id);
}

void visit_fields(StartRecord& start, auto& fields) {
  fields.required("device", start.device);
  fields.required("name", start.name);
  fields.unless_empty("suspect", start.suspect);
}

void visit_fields(Measurement& measurement, auto& fields) {
  fields.required("name", measurement.name);
  fields.required("value", measurement.value);
  fields.always("unit", measurement.unit);
}

void visit_fields(WorstError& worst, auto& fields) {
  fields.required("error", worst.error);
  fields.unless_empty("limit", worst.limit);
  fields.always("unit", worst.unit);
  fields.always("call", worst.call);
}

void visit_fields(TestRecord& test, auto& fields) {
  fields.required("device", test.device);
  fields.required("name", test.name);
  fields.required("status", test.status);
  fields.always("verdict", test.verdict);
  fields.always("checks", test.checks);
  fields.always("seconds", test.seconds);
  fields.always("symptom", test.symptom);
  fields.always("message", test.message);
  fields.unless_empty("baseline", test.baseline);
  fields.unless_empty("rerun", test.rerun);
  fields.unless_empty("repeats", test.repeats);
  fields.unless_empty("output", test.output);
  fields.unless_empty("notes", test.notes);
  fields.unless_empty("measurements", test.measurements);
  fields.unless_empty("worst_error", test.worst_error);
  fields.unless_empty("attachments", test.attachments);
  fields.unless_empty("reproducer", test.reproducer);
  fields.unless_empty("reproducer_files", test.reproducer_files);
}

void visit_fields(EndRecord& end, auto& fields) {
  fields.required("complete", end.complete);
  fields.unless_empty("merged", end.merged);
  fields.unless_empty("problems", end.problems);
  fields.unless_empty("notices", end.notices);
}

struct Writer {
  Json object;

  void required(const char* key, auto& value) { object[key] = encode(value); }
  void always(const char* key, auto& value) { required(key, value); }
  void unless_empty(const char* key, auto& value) {
    if (!is_empty(value)) required(key, value);
  }

  static bool is_empty(const auto& container) { return container.empty(); }
  static bool is_empty(bool flag) { return !flag; }
  template <class T>
  static bool is_empty(const std::optional<T>& value) {
    return !value.has_value();
  }

  static Json encode(const auto& value) { return value; }
  static Json encode(Status status) { return name_of(status); }
  static Json encode(Verdict verdict) { return name_of(verdict); }
  template <class T>
  static Json encode(const std::optional<T>& value) {
    return encode(*value);
  }
  static Json encode(const WorstError& worst) { return object_of(worst); }
  static Json encode(const std::vector<Measurement>& measurements) {
    Json list;
    for (const Measurement& measurement : measurements)
      list.push_back(object_of(measurement));
    return list;
  }

  template <class Record>
  static Json object_of(Record record) {
    Writer writer;
    visit_fields(record, writer);
    return std::move(writer.object);
  }
};

struct Reader {
  const Json& object;

  void required(const char* key, auto& value) const { decode(object.at(key), value); }
  void always(const char* key, auto& value) const {
    if (object.contains(key)) required(key, value);
  }
  void unless_empty(const char* key, auto& value) const { always(key, value); }

  static std::size_t position_in(std::span<const std::string_view> names, const Json& name) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    if (found == names.end()) throw SetupError(fmt::format("{} is unknown", name.dump()));
    return found - names.begin();
  }

  static void decode(const Json& json, auto& value) { json.get_to(value); }
  static void decode(const Json& json, Status& status) {
    status = static_cast<Status>(position_in(status_names, json));
  }
  static void decode(const Json& json, Verdict& verdict) {
    verdict = static_cast<Verdict>(position_in(verdict_names, json));
  }
  template <class T>
  static void decode(const Json& json, std::optional<T>& value) {
    decode(json, value.emplace());
  }
  static void decode(const Json& json, WorstError& worst) {
    const Reader reader{json};
    visit_fields(worst, reader);
  }
  static void decode(const Json& json, std::vector<Measurement>& measurements) {
    for (const Json& item : json) {
      const Reader reader{item};
      visit_fields(measurements.emplace_back(), reader);
    }
  }
};

std::string line_of(Json head, auto record) {
  Writer writer{};
  writer.object = std::move(head);
  visit_fields(record, writer);
  return writer.object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class Record>
Record read(const Json& object) {
  Record record;
  const Reader reader{object};
  visit_fields(record, reader);
  return record;
}

void read_run(const Json& object, StoredResults& stored) {
  if (const int format = object.at("format"); format > results_format) {
    throw SetupError(fmt::format("format {} needs a newer release of ocl-utest", format));
  }
  stored.results.runs.push_back(read<RunRecord>(object));
  stored.results.end = {};
}

void forget_start(const std::string& device, const std::string& name, StoredResults& stored) {
  std::erase_if(stored.in_flight, [&](const StartRecord& start) {
    return start.name == name && start.device == device;
  });
}

void read_test(const Json& object, StoredResults& stored) {
  auto test = read<TestRecord>(object);
  if (stored.results.find_device(test.device) == nullptr) {
    throw SetupError("the test's device has no record before it");
  }
  if (is_failure(test.status) && test.verdict == Verdict::expected) {
    test.verdict = Verdict::new_failure;
  }
  forget_start(test.device, test.name, stored);
  stored.results.put(std::move(test));
}

void read_record(const Json& object, StoredResults& stored) {
  const std::string type = object.at("type");
  if (type == "run") read_run(object, stored);
  if (type == "device") stored.results.put(read<DeviceRecord>(object));
  if (type == "test") read_test(object, stored);
  if (type == "start") {
    const auto start = read<StartRecord>(object);
    forget_start(start.device, start.name, stored);
    if (stored.results.find(start.device, start.name) == nullptr) stored.in_flight.push_back(start);
  }
  if (type == "end") {
    stored.results.end = read<EndRecord>(object);
    stored.in_flight.clear();
  }
}

}  // namespace

std::string json_line(const RunRecord& record) {
  return line_of({{"type", "run"}, {"format", results_format}}, record);
}
std::string json_line(const DeviceRecord& record) {
  return line_of({{"type", "device"}}, record);
}
std::string json_line(const StartRecord& record) {
  return line_of({{"type", "start"}}, record);
}
std::string json_line(const TestRecord& record) {
  return line_of({{"type", "test"}}, record);
}
std::string json_line(const EndRecord& record) {
  return line_of({{"type", "end"}}, record);
}

StoredResults read_results(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw SetupError(fmt::format("cannot read {}: {}", file.string(), strerror(errno)));

  StoredResults stored;
  std::size_t number = 0;
  std::size_t torn_line = 0;
  const auto error_at = [&](std::size_t line, std::string_view cause) {
    return SetupError(fmt::format("{}:{}: {}", file.string(), line, cause));
  };
  for (std::string line; std::getline(stream, line);) {
    ++number;
    if (!trimmed(line).empty()) {
      if (torn_line != 0) throw error_at(torn_line, "this is not a line of JSON");
      const Json object = Json::parse(line, nullptr, false);
      try {
        if (object.is_discarded()) torn_line = number;
        if (torn_line == 0) read_record(object, stored);
      } catch (const std::exception& error) {
        throw error_at(number, error.what());
      }
    }
    if (torn_line == 0) stored.intact_size += line.size() + (stream.eof() ? 0 : 1);
  }
  if (stream.bad()) throw error_at(number + 1, strerror(errno));
  return stored;
}

}  // namespace utest
