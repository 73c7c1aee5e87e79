// Messages travel as MessagePack, which carries any bytes in a string, and NaN.
#include "utest/runner/protocol.hpp"

#include "utest/report/json_optional.hpp"

/// A variant is the index of its alternative, and the value.
template <class... Alternatives>
struct nlohmann::adl_serializer<std::variant<Alternatives...>> {
  using Variant = std::variant<Alternatives...>;

  static void to_json(json& out, const Variant& variant) {
    std::visit([&](const auto& value) { out = json::array({variant.index(), value}); }, variant);
  }
  static void from_json(const json& in, Variant& variant) {
    using Decode = Variant (*)(const json&);
    static constexpr std::array<Decode, sizeof...(Alternatives)> decoders{
        [](const json& value) -> Variant { return value.get<Alternatives>(); }...};
    variant = decoders.at(in.at(0).get<std::size_t>())(in.at(1));
  }
};

namespace utest {

using nlohmann::json;

#define FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE

FIELDS(Version, major, minor)
FIELDS(Capabilities, platform_name, platform_suffix, name, type, driver_version, version_text,
       platform_version, version, c_versions, extensions, c_features, full_profile, little_endian,
       compiler, images, out_of_order_queue, half_config, float_config, double_config,
       compute_units, max_work_group_size, max_work_item_sizes, global_memory, local_memory,
       max_allocation, base_address_alignment, max_image_width, max_image_height, failed_queries)
FIELDS(Driver, library, named_by_user)
FIELDS(DeviceHandle, capabilities)
FIELDS(LoadedDriver, state, problem, path, build_id, devices)
FIELDS(Recording, folder, wants_smallest, wants_passed_checks)
FIELDS(TestSettings, level, seed, subcases, inputs, repeat, timeout_seconds, programs,
       export_programs, fatal_builds, recording)
FIELDS(LoadRequest, driver, scratch, piglit_paths, keep_cache, lane)
FIELDS(RunRequest, device, test, is_health_check, settings, defects)

FIELDS(ValueType, kind, size)
FIELDS(Value, type, bits, text)
FIELDS(NamedValue, name, value)
FIELDS(Deviation, error, limit, in_ulp)
FIELDS(Finding, kind, subject, aspect, subcase, position, inputs, allowed, actual, deviation, wrong,
       poisoned, total, detail, file, line)
FIELDS(SubcaseChange, labels)
FIELDS(Progress, fraction_done)
FIELDS(Note, text)
FIELDS(Measurement, name, value, unit)
FIELDS(WorstError, error, limit, unit, call)
FIELDS(SharedBuild, part)
FIELDS(Completion, checks, skip_reason, is_misfit, repetitions, aftermath)

void to_json(json& /*out*/, const ExitRequest& /*request*/) {}
void from_json(const json& /*in*/, ExitRequest& /*request*/) {}

void to_json(json& out, const Attachment& file) {
  out = json::array({file.file_name, json::binary(file.content)});
}
void from_json(const json& in, Attachment& file) {
  file = {in.at(0), in.at(1).get_binary()};
}

Bytes encode(const Request& request) {
  return json::to_msgpack(json(request));
}
Bytes encode(const Reply& reply) {
  return json::to_msgpack(json(reply));
}

Request decode_request(std::span<const std::uint8_t> bytes) {
  return json::from_msgpack(bytes.data(), bytes.data() + bytes.size()).get<Request>();
}

Reply decode_reply(std::span<const std::uint8_t> bytes) {
  return json::from_msgpack(bytes.data(), bytes.data() + bytes.size()).get<Reply>();
}

}  // namespace utest
