#include "utest/mistakes.hpp"

using namespace utest;

struct WriteWord : Command {
  using Command::Command;
  Buffer<std::uint8_t> buffer = t.in_out(Bytes(8, 0));
  cl_uint word = 0x0102'0304;
  std::size_t offset = 4;

  Answer enqueue(cl_event* event) override {
    return {clEnqueueWriteBuffer(queue, buffer.get(), CL_TRUE, offset, sizeof word, &word,
                                 wait_count, wait_list, event)};
  }
  Bytes state() override { return buffer.read(); }
};

static const RegisterMistakes<WriteWord> mistakes{
    {.name = "example.write_word", .function = "clEnqueueWriteBuffer"},
    {{.name = "past_the_end",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The region must lie inside the buffer.",
      .make = [](WriteWord& call) { ++call.offset; }}}};
