// Cuts a case out of its topic's file, so that a program can do without the ones that do not build.
#include "utest/suites/language/topic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

namespace utest::language {
namespace {

class TopicFile {
 public:
  explicit TopicFile(const std::string& name) : name_(name), text_(load_source(name).text) {}

  [[nodiscard]] KernelText cut(const std::string& case_name) const {
    const std::size_t shared_end = after("\n// Cases\n", 0);
    const std::size_t head = after(fmt::format("\nCASE({},", case_name), 0);
    const std::size_t head_line = text_.rfind('\n', head) + 1;
    const std::size_t previous_head = text_.rfind("\nCASE(", head_line - 2);
    const std::size_t start =
        previous_head == std::string::npos ? shared_end : after("\n}\n", previous_head);
    const std::size_t body = after(") {\n", head);
    const std::size_t end = after("\n}", body) - 1;
    return {.declarations = {part(0, shared_end), part(start, head_line)}, .body = part(body, end)};
  }

 private:
  [[nodiscard]] std::size_t after(const std::string& mark, std::size_t from) const {
    const std::size_t found = text_.find(mark, from);
    if (found == std::string::npos) throw std::logic_error(name_ + " lacks the text " + mark);
    return found + mark.size();
  }

  /// A build log then names the line in the file.
  [[nodiscard]] std::string part(std::size_t start, std::size_t end) const {
    const auto line = 1 + std::ranges::count(std::string_view(text_).substr(0, start), '\n');
    return fmt::format("#line {} \"{}\"\n{}", line, name_, text_.substr(start, end - start));
  }

  std::string name_;
  std::string text_;
};

KernelText kernel_text(const Topic& topic, const std::string& name, const std::string& form,
                       const std::string& attributes) {
  static std::map<std::string, TopicFile> files;
  KernelText text = files.try_emplace(topic.file, topic.file).first->second.cut(name);
  text.attributes = attributes;
  for (const std::string& other : topic.forms)
    text.body.insert(0, fmt::format("  enum {{ form_{} = {:d} }};\n", other, other == form));
  return text;
}

}  // namespace

RegisterShared::RegisterShared(const Topic& topic, const std::string& name, SharedModel model,
                               const CaseOptions& options, Location where) {
  const std::string prefix = "language." + topic.name;
  const std::string batch = options.has_own_program ? prefix + "." + name : prefix;
  for (const std::string& form : topic.forms.empty() ? std::vector<std::string>(1) : topic.forms) {
    const std::string test = fmt::format("{}.{}{}{}", prefix, name, form.empty() ? "" : ".", form);
    register_case(
        {.info = {.name = test, .rule = options.rule, .needs = options.needs, .batch = batch},
         .dialect = options.dialect,
         .text = [=] { return kernel_text(topic, name, form, options.attributes); },
         .model = [=](WorkItem& item) { model(item, form); },
         .required_members = options.required_members},
        where);
  }
}

}  // namespace utest::language
