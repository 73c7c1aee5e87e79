// Files for classic tests that read their kernels themselves.
#include <cstring>

#include "utest/harness/input_file.hpp"
#include "utest/harness/kernel_files.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest_file_map.hpp"
#include "utest_helper.hpp"

char* cl_do_kiss_path(const char* file_name, cl_device_id /*unused*/) {
  return strdup(utest::kernel_file_on_disk(file_name).c_str());
}

cl_file_map_t* cl_file_map_new() {
  return new cl_file_map_t{};
}

void cl_file_map_delete(cl_file_map_t* map) {
  if (map != nullptr) cl_file_map_destroy(map);
  delete map;
}

int cl_file_map_init(cl_file_map_t* map) {
  *map = {};
  return CL_SUCCESS;
}

void cl_file_map_destroy(cl_file_map_t* map) {
  delete[] static_cast<char*>(map->start);
  std::free(map->name);
  *map = {};
}

int cl_file_map_open(cl_file_map_t* map, const char* path) {
  constexpr std::size_t max_mebibytes = 1024;
  cl_file_map_destroy(map);
  utest::Bytes content;
  try {
    content = utest::InputFile(path).read_all(max_mebibytes);
  } catch (const utest::SetupError& error) {
    // Tests assert on the code alone, which does not say which file it was.
    std::cerr << error.what() << '\n';
    return CL_FILE_MAP_FILE_NOT_FOUND;
  }
  char* copy = new char[content.size() + 1]{};
  std::copy(content.begin(), content.end(), copy);
  *map = {.start = copy,
          .stop = copy + content.size(),
          .size = content.size(),
          .mapped = CL_TRUE,
          .name = strdup(path)};
  return CL_FILE_MAP_SUCCESS;
}

cl_bool cl_file_map_is_mapped(const cl_file_map_t* map) {
  return map->mapped;
}

const char* cl_file_map_begin(const cl_file_map_t* map) {
  return static_cast<const char*>(map->start);
}

const char* cl_file_map_end(const cl_file_map_t* map) {
  return static_cast<const char*>(map->stop);
}

size_t cl_file_map_size(const cl_file_map_t* map) {
  return map->size;
}
