// Optional features that are asked for only when a test needs them, so that a half-working driver
// is not put to these queries at the start. Each is told from the one that the specification names.
#pragma once

#include "utest/test.hpp"

namespace utest {

struct Feature {
  const char* name;  ///< Completes "needs …" and "needs a device without …".
  bool (*is_present)(Test&);
};

/// Throws Skip, as an unmet requirement does, for what `Capabilities` does not know.
void need(bool is_met, const std::string& what);

/// The version whose rules the device must keep.
Version version_of(Test& t);

/// Throws Skip unless the device has the feature.
void need(Test& t, const Feature& feature);
/// Throws Skip if the device has the feature.
void need_absent(Test& t, const Feature& feature);

/// The size of the largest data type, which bounds alignments and the patterns of fills.
std::size_t largest_type_size(Test& t);

/// "-cl-std=CL1.2"
std::string language_option(Version version);
/// The -cl-std option under which a device offers what OpenCL 2.0 added.
std::string modern_language_option(Test& t);

namespace features {

extern const Feature images;
extern const Feature read_write_images;
extern const Feature image_from_buffer;
extern const Feature depth_images;
extern const Feature image_3d_writes;
extern const Feature fp16;
extern const Feature fp64;
extern const Feature int64;
extern const Feature svm;
extern const Feature pipes;
extern const Feature device_queues;
extern const Feature replaceable_default_queue;
extern const Feature global_variables;
extern const Feature non_uniform_groups;
extern const Feature collective_functions;
extern const Feature generic_address_space;
extern const Feature sub_groups;
extern const Feature il_programs;
extern const Feature program_initializers;
extern const Feature timers;

}  // namespace features
}  // namespace utest
