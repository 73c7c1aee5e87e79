# Writes the C++ file OUTPUT, which registers the files that the file LIST names. They lie under
# FOLDER, and belong to the tests of ORIGIN.
function(string_literal hex result)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(${result} "\"${escaped}\"sv" PARENT_SCOPE)
endfunction()

file(READ "${LIST}" files)
string(STRIP "${files}" files)
string(HEX "${ORIGIN}" hex)
string_literal("${hex}" origin)
file(WRITE "${OUTPUT}.part"
     "#include \"utest/embed.hpp\"\n\nusing namespace std::string_view_literals;\n\n"
     "constexpr std::string_view origin = ${origin};\n")
set(number 0)
foreach(file IN LISTS files)
  file(RELATIVE_PATH path "${FOLDER}" "${file}")
  string(HEX "${path}" hex)
  string_literal("${hex}" name)
  file(READ "${file}" hex HEX)
  string_literal("${hex}" text)
  math(EXPR number "${number} + 1")
  file(APPEND "${OUTPUT}.part"
       "static const utest::EmbedKernel file_${number}(origin, ${name}, ${text});\n")
endforeach()
file(RENAME "${OUTPUT}.part" "${OUTPUT}")
