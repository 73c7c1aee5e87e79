// OpenCL C, "Pipe Functions".
#include <algorithm>
#include <map>
#include <numeric>

#include "utest/suites/ext/extension.hpp"

namespace utest::ext {
namespace {

using Packets = std::vector<cl_uint>;

cl::Pipe new_pipe(Test& t, cl_uint packet_size, cl_uint capacity) {
  need(t, features::pipes);
  cl_int status = status_not_written;
  cl_mem handle = clCreatePipe(t.context()(), 0, packet_size, capacity, nullptr, &status);
  return created<cl::Pipe>(handle, status, "clCreatePipe");
}

// Types of packets

struct PacketType {
  const char* name;
  cl_uint size;
  cl_uint padding = 0;  ///< The bytes at the end that hold nothing.
  bool is_floating = false;
  std::vector<Requirement> needs{};
};

const PacketType packet_types[] = {
    {.name = "char", .size = 1},
    {.name = "ushort", .size = 2},
    {.name = "int", .size = 4},
    {.name = "ulong", .size = 8, .needs = {needs::int64()}},
    {.name = "half", .size = 2, .is_floating = true, .needs = {needs::fp16()}},
    {.name = "float", .size = 4, .is_floating = true},
    {.name = "double", .size = 8, .is_floating = true, .needs = {needs::fp64()}},
    {.name = "uchar3", .size = 4, .padding = 1},
    {.name = "float3", .size = 16, .padding = 4, .is_floating = true},
    {.name = "short8", .size = 16},
    {.name = "uint16", .size = 64},
    {.name = "long16", .size = 128, .needs = {needs::int64()}},
    {.name = "odd_struct", .size = 7},
    {.name = "mixed_struct", .size = 12},
    {.name = "largest_struct", .size = 1024},  // The least that a device may allow.
};

void packet_type(Test& t, const PacketType& type) {
  constexpr cl_uint count = 4;
  const cl::Pipe first = new_pipe(t, type.size, count);
  const cl::Pipe second = new_pipe(t, type.size, count);
  const std::string options = modern_language_option(t) + " -DPACKET=" + type.name;
  const auto kernel = [&](const char* name) {
    return t.kernel("ext/pipe_packets.cl", name, options);
  };
  Bytes expected = t.random().bytes(count * type.size);
  for (std::uint8_t& byte : expected) {
    if (type.is_floating) byte = (byte & 0x9F) | 0x20;  // No NaN or subnormal, which may change.
  }
  Buffer<std::uint8_t> sent = t.input(expected);
  Buffer<std::uint8_t> received = t.output<std::uint8_t>(expected.size());
  Buffer<cl_int> statuses = t.in_out(std::vector<cl_int>(count, -1));
  const std::vector<cl_int> successes(count, 0);

  t.run(kernel("send"), {1}, {first, sent, statuses});
  if (!t.expect_equal(statuses.read(), successes, {"the results of write_pipe"})) return;
  t.run(kernel("relay"), {1}, {first, second, statuses});
  if (!t.expect_equal(statuses.read(), successes, {"the results within reservations"})) return;
  t.run(kernel("receive"), {1}, {second, received, statuses});
  t.expect_equal(statuses.read(), successes, {"the results of read_pipe"});

  const Bytes actual = received.read();
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (i % type.size >= type.size - type.padding) expected[i] = actual[i];
  }
  t.expect_equal(actual, expected, {"the bytes of the packets"});
}

const Register packet_tests{
    {.name = "ext.pipe.packet",
     .rule = "Packets of any type pass unchanged and in order, from and to any address space."},
    packet_types,
    packet_type};

// Reservations

enum class End { writing, reading };

cl::Kernel end_kernel(Test& t, End end, const std::string& name) {
  std::string options = modern_language_option(t);
  if (end == End::reading) options += " -DREADING";
  if (name == "null_id") options += " -DNULL_ID";
  if (name == "sub_group") options += " -DSUB_GROUPS";
  return t.kernel("ext/pipe_ends.cl", name, options);
}

/// Writes `packets`, or reads as many, one by one. Throws unless all of them move.
Packets move_in_order(Test& t, const cl::Pipe& pipe, End end, const Packets& packets) {
  Buffer<cl_uint> buffer = t.in_out(packets);
  Buffer<cl_uint> moved = t.output<cl_uint>(1);
  const cl_uint count = packets.size();
  t.run(end_kernel(t, end, "in_order"), {1}, {pipe, buffer, count, moved});
  if (moved.read()[0] == count) return buffer.read();
  throw Failure({.subject = end == End::reading ? "read_pipe succeeds while there are packets"
                                                : "write_pipe succeeds while there is room"});
}

void put(Test& t, const cl::Pipe& pipe, const Packets& packets) {
  move_in_order(t, pipe, End::writing, packets);
}

Packets take(Test& t, const cl::Pipe& pipe, std::size_t count) {
  return move_in_order(t, pipe, End::reading, Packets(count));
}

/// All different, and rising.
Packets numbered_packets(Test& t, std::size_t count) {
  Packets packets(count);
  std::iota(packets.begin(), packets.end(), cl_uint(t.random().between(1, 1 << 30)));
  return packets;
}

/// As in pipe_ends.cl.
constexpr std::size_t share = 6;
struct Move {
  cl_uint owner;
  cl_uint turn;
  cl_uint index;
  cl_int status;
};

/// A work-item moved `packets[i]` as `moves[i]` says, and `stream` is their order in the pipe.
void expect_reservations(Test& t, const Packets& stream, const Packets& packets,
                         const std::vector<Move>& moves) {
  std::map<cl_uint, cl_long> positions;
  for (std::size_t i = 0; i < stream.size(); ++i)
    positions[stream[i]] = cl_long(i);

  std::map<cl_uint, std::map<cl_uint, cl_long>> starts;  // By owner and turn.
  std::vector<cl_long> actual;
  std::vector<cl_long> contiguous;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const Move& move = moves[i];
    const cl_long position = positions.at(packets[i]);
    const auto start = starts[move.owner].try_emplace(move.turn, position - move.index).first;
    actual.push_back(position);
    contiguous.push_back(start->second + move.index);
  }
  t.expect_equal(actual, contiguous, {"the positions in the pipe, by the packets' indices"});
  const auto is_in_order = [](const auto& owner) {
    return std::ranges::is_sorted(owner.second, {}, [](const auto& turn) { return turn.second; });
  };
  t.expect(std::ranges::all_of(starts, is_in_order), "reservations keep the program's order");
}

struct Method {
  const char* name;
  std::vector<Requirement> needs{};
};

const Method methods[] = {
    {"plain"}, {"work_item"}, {"by_barrier"}, {"work_group"}, {"sub_group", {khronos_subgroups()}}};

void share_end(Test& t, End end, const Method& method, bool wraps) {
  const cl::Kernel kernel = end_kernel(t, end, method.name);
  const std::size_t group = t.device().group_size_up_to(20, kernel);
  const std::size_t items = group * t.by_level(2, 13, 101);
  const Packets all = numbered_packets(t, items * share);
  const cl::Pipe pipe = new_pipe(t, sizeof(cl_uint), all.size());
  if (wraps) {
    // If the pipe is a ring, some reservation will now lie across its end.
    put(t, pipe, Packets(7));
    take(t, pipe, 7);
  }
  if (end == End::reading) put(t, pipe, all);

  Buffer<cl_uint> packets = t.in_out(end == End::reading ? Packets(all.size()) : all);
  Buffer<Move> notes = t.output<Move>(all.size());
  t.run(kernel, {items, group}, {pipe, packets, notes});
  const std::vector<Move> moves = notes.read();
  const bool all_succeeded = std::ranges::all_of(moves, [](Move m) { return m.status == 0; });
  if (!t.expect(all_succeeded, "each call succeeds, since the pipe can serve them all")) return;

  const Packets stream = end == End::reading ? all : take(t, pipe, all.size());
  Packets arrived = end == End::reading ? packets.read() : stream;
  std::ranges::sort(arrived);
  if (!t.expect_equal(arrived, all, {"the packets that arrived, sorted"})) return;
  expect_reservations(t, stream, packets.read(), moves);
}

template <End end>
void many_work_items(Test& t, const Method& method) {
  need(t, features::pipes);
  t.subcase("pipe", "new", [&] { share_end(t, end, method, false); });
  t.subcase("pipe", "used", [&] { share_end(t, end, method, true); });
}

void sizes(Test& t) {
  constexpr cl_uint capacity = 37;
  const cl::Pipe pipe = new_pipe(t, sizeof(cl_uint), capacity);
  Buffer<cl_uint> answers = t.output<cl_uint>(2);
  const auto expect_content = [&](const char* when, cl_uint count) {
    t.subcase("when", when, [&] {
      t.run(end_kernel(t, End::reading, "measure"), {1}, {pipe, answers});
      t.expect_equal(answers.read(), std::array{capacity, count}, {"the capacity and content"});
      // At this end, the entries that are "available" could be the free ones.
      t.run(end_kernel(t, End::writing, "measure"), {1}, {pipe, answers});
      t.expect_equal(answers.read()[0], capacity, {"the capacity at the writing end"});
    });
  };
  expect_content("new", 0);
  put(t, pipe, Packets(30));
  expect_content("written", 30);
  take(t, pipe, 20);
  expect_content("read", 10);
  put(t, pipe, Packets(27));
  expect_content("full", capacity);
  take(t, pipe, capacity);
  expect_content("drained", 0);
}

void too_large_reservation(Test& t, const std::string& end_name) {
  const End end = end_name == "read" ? End::reading : End::writing;
  constexpr cl_uint half = 8;
  const cl::Pipe pipe = new_pipe(t, sizeof(cl_uint), 2 * half);
  const Packets packets = numbered_packets(t, 2 * half);
  put(t, pipe, {packets.begin(), packets.begin() + half});
  Buffer<cl_uint> is_valid = t.output<cl_uint>(1);
  t.run(end_kernel(t, end, "try_reserving"), {1}, {pipe, half + 1, is_valid});
  if (!t.expect_equal(is_valid.read()[0], 0, {"whether the reservation is valid"})) return;
  put(t, pipe, {packets.begin() + half, packets.end()});
  t.expect_equal(take(t, pipe, packets.size()), packets, {"the packets"});
}

void null_reservation(Test& t) {
  need(t, features::pipes);
  Buffer<cl_uint> is_valid = t.output<cl_uint>(1);
  t.run(end_kernel(t, End::reading, "null_id"), {1}, {is_valid});
  t.expect_equal(is_valid.read()[0], 0, {"whether it is valid"});
}

TestInfo about(const std::string& name, const std::string& rule) {
  return {.name = "ext.pipe." + name, .rule = rule, .batch = "ext.pipe"};
}

const Register tests[] = {
    {about("write", "Each packet enters the pipe once; reservations are contiguous and ordered."),
     methods, many_work_items<End::writing>},
    {about("read", "Each packet leaves the pipe once; reservations are contiguous and ordered."),
     methods, many_work_items<End::reading>},
    {about("sizes", "A kernel sees the capacity of a pipe, and how many packets it holds."), sizes},
    {about("null_reservation", "CLK_NULL_RESERVE_ID is not valid."), null_reservation},
    {about("too_large_reservation", "A reservation that cannot be met fails, and has no effect."),
     {"write", "read"},
     too_large_reservation},
};

}  // namespace
}  // namespace utest::ext
