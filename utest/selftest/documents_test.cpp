// junit.xml and report.html, and what hostile text from a driver does to them.
#include <pugixml.hpp>

#include "utest/report/documents.hpp"
#include "utest/selftest/shell.hpp"

namespace utest {
namespace {

class Documents : public ShellTest {
 protected:
  Finished hostile_run() {
    return fixture("fault.hostile_output fault.build_error good.a", "MOCK_FAULT=hostile_names");
  }
};

TEST_F(Documents, JunitShowsNewsAsFailuresAndKnownBugsAsSkips) {
  write("base.csv", "fault.no_op,Fail\ngood.b,Fail");
  ASSERT_THAT(
      fixture(
          "good.a good.b odd.skip fault.no_op fault.overrun fault.segfault --baseline base.csv"),
      Exits(1));
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_file(path("out/junit.xml").c_str()));
  const auto holds = [&](const char* query) {
    return pugi::xpath_query(query).evaluate_boolean(junit);
  };
  EXPECT_TRUE(
      holds("/testsuites/testsuite[@tests=6 and @failures=2 and @errors=1 and @skipped=2]"));
  EXPECT_TRUE(holds("//testcase[@classname='mock-toy.good' and @name='good.a' and not(*)]"));
  EXPECT_TRUE(holds("//testcase[@name='good.b']/failure[@message='now passes']"));
  EXPECT_TRUE(
      holds("//testcase[@name='fault.no_op']/skipped[starts-with(@message, 'known driver bug')]"));
  EXPECT_TRUE(holds("//testcase[@name='fault.segfault']/error[contains(., 'last words')]"));
}

TEST_F(Documents, HostileTextStaysText) {
  const Finished run = hostile_run();
  EXPECT_THAT(run, Prints(1, "caf\xC3\xA9"));
  EXPECT_THAT(run.out, Not(HasSubstr("\nfake()")));
  for (const std::string& text :
       {run.out, run.err, read("out/junit.xml"), read("out/report.html")}) {
    EXPECT_EQ(text.find_first_of(std::string("\0\a\r\x1b\xFF", 5)), std::string::npos);
  }
  EXPECT_THAT(record("fault.hostile_output").output, HasSubstr("\\x00 after NUL"));
  EXPECT_THAT(sh("MOCK_FAULT=hostile_names " + record("fault.build_error").rerun),
              Prints(1, "1 failed"));
  EXPECT_FALSE(exists("hacked"));
}

TEST_F(Documents, HostileTextLeavesTheXmlWellFormed) {
  if (!has_program("xmllint")) GTEST_SKIP() << "needs xmllint";
  hostile_run();
  EXPECT_THAT(sh("xmllint --noout out/junit.xml"), Exits(0));
}

class Browser : public Documents {
 protected:
  void SetUp() override {
    if (!has_program("chromium")) GTEST_SKIP() << "needs chromium";
  }

  /// Opens out/report.html by itself, and returns what the JavaScript function body returns.
  std::string evaluate(const std::string& body) {
    const std::string helpers = R"(
      const all = (selector) => [...document.querySelectorAll(selector)];
      const texts = (selector) => all(selector).map((node) => node.textContent).join('|');
      const set = (id, value) => {
        document.getElementById(id).value = value;
        document.getElementById(id).dispatchEvent(new Event('input', {bubbles: true}));
      };)";
    write("page.html", read("out/report.html") + "<script>onload = () => {" + helpers +
                           "document.body.textContent = '<<' + (() => {" + body +
                           "})() + '>>'; }</script>");
    // Chromium does not start as root with its sandbox on.
    const Finished run = sh(
        std::string("TMPDIR=/tmp chromium --headless --disable-gpu --disable-quic --no-first-run "
                    "--disable-background-networking --disable-component-update --disable-sync "
                    "--user-data-dir=profile --dump-dom page.html") +
        (geteuid() == 0 ? " --no-sandbox" : ""));
    const std::size_t start = run.out.find("<body>&lt;&lt;");
    if (start == std::string::npos) return "the script did not finish: " + run.err;
    return run.out.substr(start + 14, run.out.rfind("&gt;&gt;") - start - 14);
  }
};

TEST_F(Browser, NewsComesFirstWithItsMessageAndPictures) {
  ASSERT_THAT(fixture("good odd.skip odd.wrong_picture --icd \"$NEW_MOCK\""), Exits(1));
  EXPECT_EQ(evaluate(R"(return [texts('#verdict'), texts('.group th'), all('thead th').length,
                                texts('.details pre').includes('rerun     utest_fixture odd.wrong_picture'),
                                texts('figcaption'), all('img').map((picture) => picture.naturalWidth)].join(' / ');)"),
            "2 to look at / News (1)|good (5)|odd (2) / 3 / true / "
            "expected|actual|difference|expected|actual|difference / 48,48,48,48,48,48");
}

TEST_F(Browser, SearchesNamesAndMessagesAndFilters) {
  ASSERT_THAT(fixture("good odd.skip"), Exits(0));
  EXPECT_EQ(evaluate(R"(set('search', 'GOOD fp');
                        const byName = texts('.name');
                        set('search', 'image support');
                        const byMessage = texts('.name');
                        set('search', '');
                        set('show', 'failures');
                        return [byName, byMessage, texts('#shown')].join(' / ');)"),
            "good.fp64 / odd.skip / 0 of 6 tests");
}

TEST_F(Browser, HostileTextIsShownAndNotRun) {
  hostile_run();
  EXPECT_EQ(
      evaluate(
          R"(return [document.title, all('img').length, texts('.details').includes('<img src=x'),
                                texts('thead').includes('<img src=x')].join(' / ');)"),
      "ocl-utest report / 0 / true / true");
}

TEST_F(Browser, ALargeRunMakesOnlyTheRowsThatAreOpen) {
  Results large;
  large.runs.emplace_back();
  for (int device = 0; device < 10; ++device) {
    large.put(DeviceRecord{.id = std::to_string(device)});
    for (int test = 0; test < 10'000; ++test) {
      large.put(TestRecord{std::to_string(device),
                           "group" + std::to_string(test % 10) + "." + std::to_string(test)});
    }
  }
  write("out/report.html", html_report(large, path("out")));
  EXPECT_EQ(evaluate(R"(const closed = all('.test').length;
                        all('.group')[3].click();
                        const open = all('.test').length;
                        all('.more')[0].click();
                        return [texts('#totals'), closed, open, all('.test').length].join(' / ');)"),
            "100,000 passed, 0 failed, 0 skipped / 0 / 200 / 400");
}

}  // namespace
}  // namespace utest
