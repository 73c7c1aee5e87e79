// Whole files in memory, for classic tests that create their programs themselves.
#pragma once

#include <cstdlib>

#include "utest/opencl.hpp"

/// A zero byte follows the content, so that text can be used without its size.
struct cl_file_map {
  void* start;
  void* stop;
  size_t size;
  cl_bool mapped;
  char* name;
};
using cl_file_map_t = cl_file_map;

enum { CL_FILE_MAP_SUCCESS, CL_FILE_MAP_FILE_NOT_FOUND, CL_FILE_MAP_FAILED_TO_MMAP };

/// For a map on the heap.
cl_file_map_t* cl_file_map_new();
void cl_file_map_delete(cl_file_map_t* map);

/// For a map that the test holds itself.
int cl_file_map_init(cl_file_map_t* map);
void cl_file_map_destroy(cl_file_map_t* map);

/// `path` is any file's. That of a kernel comes from cl_do_kiss_path.
int cl_file_map_open(cl_file_map_t* map, const char* path);

cl_bool cl_file_map_is_mapped(const cl_file_map_t* map);
const char* cl_file_map_begin(const cl_file_map_t* map);
const char* cl_file_map_end(const cl_file_map_t* map);
size_t cl_file_map_size(const cl_file_map_t* map);
