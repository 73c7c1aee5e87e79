// The generated kernels call every overload that clang's opencl-c.h declares for their group.
// Both sides are compared as mangled names, which hold the types and the address spaces.
#include <cxxabi.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <regex>
#include <set>

#include "utest/harness/text.hpp"
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

using Names = std::set<std::string>;

struct Group {
  std::string name;
  /// Each is the end of a heading in the header, or a macro that guards a block of it.
  std::vector<std::string> sections;
};

void PrintTo(const Group& group, std::ostream* stream) {
  *stream << group.name;
}

const Group vload_group{
    "vload",
    {"Vector Data Load and Store Functions", "Vector Data Load and Store Functions for Half Type"}};

const Group groups[] = {
    {"math", {"Math functions"}},
    {"integer",
     {"Integer Functions", "cl_khr_extended_bit_ops", "__opencl_c_integer_dot_product_input_4x8bit",
      "__opencl_c_integer_dot_product_input_4x8bit_packed"}},
    {"convert", {"Explicit conversions"}},
    {"relational", {"Relational Functions", "Miscellaneous Vector Functions"}},
    {"common", {"Common Functions", "Geometric Functions"}},
    vload_group,
};

/// Declared by clang 14, but absent from the specification.
struct Excuse {
  const char* signatures;  ///< A regular expression.
  const char* reason;
};

const Excuse excuses[] = {
    {R"(v(load|store)\(.*)", "vloadn and vstoren exist only for n = 2, 3, 4, 8 and 16"},
    {R"(fast_(distance|length|normalize)\(half.*)", "the fast geometric functions take only float"},
};

/// Version 1.2 declares pointers to the named address spaces, and 3.0 generic ones.
const std::string standards[] = {"CL1.2", "CL3.0"};

/// The header defines these macros itself only from OpenCL C 2.0 on.
const std::string clang =
    "clang -x cl -target spir64 -cl-no-stdinc -w -O0 -Dcl_khr_extended_bit_ops "
    "-Dcl_khr_integer_dot_product -D__opencl_c_integer_dot_product_input_4x8bit "
    "-D__opencl_c_integer_dot_product_input_4x8bit_packed ";

std::string signature_of(const std::string& mangled) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : mangled;
}

/// The header, with a declaration of `group_begins` or `group_ends` at each border of a section.
std::string with_borders(const std::string& header, const Group& group) {
  const std::string begins = "void group_begins(void);\n";
  const std::string ends = "void group_ends(void);\n";
  std::string text;
  Names found;
  int open_blocks = 0;  // Counted only within a guarded section.
  for (const std::string& line : split(header, "\n")) {
    text += line + '\n';
    if (line.starts_with("// OpenCL v")) text += ends;
    if (open_blocks > 0 && line.starts_with("#if")) ++open_blocks;
    if (open_blocks > 0 && line.starts_with("#endif") && --open_blocks == 0) text += ends;
    for (const std::string& section : group.sections) {
      const bool is_heading = line.starts_with("// OpenCL ") && line.ends_with(" - " + section);
      const bool is_guard = line == "#if defined(" + section + ")";
      if (!is_heading && !is_guard) continue;
      text += begins;
      found.insert(section);
      if (is_guard) open_blocks = 1;
    }
  }
  EXPECT_THAT(found, testing::UnorderedElementsAreArray(group.sections)) << "in opencl-c.h";
  return text;
}

struct Coverage {
  std::size_t covered = 0;
  std::map<std::string, std::size_t> excused;  ///< By reason.
  std::vector<std::string> missing;
};

class OverloadCoverage : public ShellTest {
 protected:
  void SetUp() override {
    if (!has_program("clang")) GTEST_SKIP() << "needs clang, for its opencl-c.h";
    ASSERT_THAT(sh("cp \"$(clang -print-resource-dir)\"/include/opencl-c{,-base}.h ."), Exits(0));
  }

  /// With an empty folder for --programs, a test exports its source and is then skipped.
  void export_programs(const Group& group) {
    const Finished run =
        sh("mkdir none && MOCK_FAULT=every_feature utest_run --icd \"$MOCK\" --programs none "
           "--export-programs programs '" +
           group.name + ".*' | tail -n 20");
    ASSERT_THAT(run, Prints(77, "needs its exported program"));
  }

  Coverage coverage_of(const Group& group) {
    const Names calls = called();
    Coverage coverage;
    for (const std::string& name : declared(group)) {
      if (calls.contains(name)) {
        ++coverage.covered;
        continue;
      }
      const std::string signature = signature_of(name);
      const Excuse* excuse = std::ranges::find_if(excuses, [&](const Excuse& candidate) {
        return std::regex_match(signature, std::regex(candidate.signatures));
      });
      if (excuse == std::end(excuses)) {
        coverage.missing.push_back(signature);
      } else {
        ++coverage.excused[excuse->reason];
      }
    }
    return coverage;
  }

 private:
  std::vector<std::string> lines_from(const std::string& command) {
    const Finished run = sh(command);
    EXPECT_THAT(run, Exits(0));
    return split(run.out, "\n");
  }

  Names declared(const Group& group) {
    write("bordered.h", with_borders(read("opencl-c.h"), group));
    Names names;
    for (const std::string& standard : standards) {
      bool in_group = false;
      for (const std::string& name :
           lines_from(clang + "-cl-std=" + standard +
                      " -fsyntax-only -Xclang -ast-dump=json "
                      "bordered.h | grep '\"mangledName\"' | cut -d'\"' -f4")) {
        if (name == "group_begins") in_group = true;
        if (name == "group_ends") in_group = false;
        if (in_group && name.starts_with("_Z")) names.insert(name);
      }
    }
    return names;
  }

  /// Unoptimised code declares just the functions that it calls.
  Names called() {
    for (const std::string& standard : standards) {
      lines_from(clang + "-cl-std=" + standard + " -S -Xclang -emit-pch opencl-c.h -o " + standard +
                 ".pch");
    }
    // Options about arithmetic would not match the precompiled header, and add no overloads.
    write(
        "compile.sh",
        R"sh(
      options=${1%.cl}.options
      standard=$(grep -oP -- '-cl-std=\K\S+' "$options" || echo CL1.2)
      macros=$(grep -oP -- '-D ?\S+' "$options")
      )sh" + clang +
            R"sh(-cl-std=$standard $macros -include-pch $standard.pch -S -emit-llvm "$1" -o "$1.ll"
    )sh");
    const std::vector<std::string> names = lines_from(
        "ls programs/*.cl | xargs -n1 -P$(nproc) bash compile.sh && "
        "grep -ohP '^declare .*@\\K_Z\\w+' programs/*.ll");
    return {names.begin(), names.end()};
  }
};

class GroupCoverage : public OverloadCoverage, public testing::WithParamInterface<Group> {};

TEST_P(GroupCoverage, NoOverloadIsMissing) {
  const Group& group = GetParam();
  ASSERT_NO_FATAL_FAILURE(export_programs(group));
  const Coverage coverage = coverage_of(group);
  std::cout << group.name << ": " << coverage.covered << " overloads covered\n";
  for (const auto& [reason, count] : coverage.excused)
    std::cout << "  " << count << " excused: " << reason << '\n';
  for (const std::string& signature : coverage.missing)
    std::cout << "  missing: " << signature << '\n';
  EXPECT_GT(coverage.covered, 0U);
  EXPECT_EQ(coverage.missing.size(), 0U);
}

INSTANTIATE_TEST_SUITE_P(Builtins, GroupCoverage, testing::ValuesIn(groups));

TEST_F(OverloadCoverage, OneRemovedCallIsReported) {
  ASSERT_NO_FATAL_FAILURE(export_programs(vload_group));
  ASSERT_THAT(sh("sed -i '/vstore3(.*(local short /d' programs/*.cl"), Exits(0));
  EXPECT_THAT(coverage_of(vload_group).missing,
              ElementsAre(AllOf(HasSubstr("vstore3(short"), HasSubstr("AS3"))));
}

}  // namespace
}  // namespace utest
