// The two calls that create a command-queue.
#pragma once

#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {

using QueueProperties = std::vector<cl_queue_properties>;

inline constexpr cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;
inline constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
inline constexpr cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | out_of_order;
inline constexpr cl_command_queue_properties device_default =
    on_device | CL_QUEUE_ON_DEVICE_DEFAULT;

struct QueueCall : CreatingCall<cl::CommandQueue> {
  QueueCall(Test& test, const char* function) : CreatingCall(test), function(function) {}

  virtual void set_bits(cl_command_queue_properties bits) = 0;
  cl::CommandQueue queue() { return new_object(function); }

  const char* function;
  std::vector<cl::Device> devices;  ///< Those that a test adds.
  cl::Context context = t.context();
  cl_device_id device = t.device().id();
};

struct CreateQueue : QueueCall {
  explicit CreateQueue(Test& test) : QueueCall(test, "clCreateCommandQueue") {}
  cl_command_queue create(cl_int* status) override {
    return clCreateCommandQueue(context(), device, properties, status);
  }
  void set_bits(cl_command_queue_properties bits) override { properties = bits; }

  cl_command_queue_properties properties = 0;
};

struct CreateQueueWithProperties : QueueCall {
  explicit CreateQueueWithProperties(Test& test)
      : QueueCall(test, "clCreateCommandQueueWithProperties") {}
  cl_command_queue create(cl_int* status) override {
    const cl_queue_properties* list = properties.empty() ? nullptr : properties.data();
    return clCreateCommandQueueWithProperties(context(), device, list, status);
  }
  void set_bits(cl_command_queue_properties bits) override {
    properties = {CL_QUEUE_PROPERTIES, bits, 0};
  }
  void add_property(cl_queue_properties name, cl_queue_properties value) {
    properties.insert(properties.end() - 1, {name, value});
  }

  QueueProperties properties{CL_QUEUE_PROPERTIES, 0, 0};  ///< Empty stands for NULL.
};

template <class T>
T queue_value(Test& t, const cl::CommandQueue& queue, cl_command_queue_info name) {
  return query_value<T>(t, UTEST_QUERY(clGetCommandQueueInfo, queue(), name));
}

/// The queue repeats what it was made with. `list` is empty if there was none.
inline void expect_queue_queries(Test& t, const QueueCall& call, const cl::CommandQueue& queue,
                                 cl_command_queue_properties bits, const QueueProperties& list) {
  t.expect(queue_value<cl_context>(t, queue, CL_QUEUE_CONTEXT) == call.context(),
           "CL_QUEUE_CONTEXT is the queue's context");
  t.expect(queue_value<cl_device_id>(t, queue, CL_QUEUE_DEVICE) == call.device,
           "CL_QUEUE_DEVICE is the queue's device");
  t.expect_equal(queue_value<cl_command_queue_properties>(t, queue, CL_QUEUE_PROPERTIES), bits,
                 {"CL_QUEUE_PROPERTIES"});
  if (version_of(t) < Version{3, 0}) return;
  const Query array = UTEST_QUERY(clGetCommandQueueInfo, queue(), CL_QUEUE_PROPERTIES_ARRAY);
  expect_list(t, query_array<cl_queue_properties>(t, array), list, "CL_QUEUE_PROPERTIES_ARRAY");
}

}  // namespace utest::platform
