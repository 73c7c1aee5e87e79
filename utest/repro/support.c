/* What reproducers are made of, besides their calls. A paragraph follows a marker with the names
 * that it defines, and is copied only into the reproducers that use one of them. */
//:
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <CL/cl.h>
#include <execinfo.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RIGHT, WRONG, CANNOT_RUN, NO_VERDICT };

static void replay(void);

static cl_platform_id platform;
static cl_device_id device;
static const char *program_path;
static int verdict = RIGHT;
static int is_recorded_device;
static int is_replaying;

static void leave(int exit_status, const char *text) {
  fflush(stdout);
  fprintf(stderr, "%s\n", text);
  _exit(exit_status);
}

//: status
static cl_int status;

//: is_older_language
static int is_older_language;

//: NOT_WRITTEN
#define NOT_WRITTEN 0x0BADC0DE

//: RECORDED
/* What the driver answered in the run that this file was made from. */
#define RECORDED(value) (value)

//: MUST
/* For the calls that only lead up to the check. */
#define MUST(call) must(call, __LINE__)
static void must(cl_int code, int line) {
  alarm(TIMEOUT_SECONDS);
  if (code == CL_SUCCESS) return;
  printf("the call before or at line %d failed with %d\n", line, code);
  leave(verdict == WRONG ? WRONG : CANNOT_RUN, "The replay cannot go on.");
}

//: doubt_an_error
/* The test never saw this call return, so what it would have made of an error is not known. */
static void doubt_an_error(void) {
  if (status == CL_SUCCESS || verdict == WRONG) return;
  printf("expected every call to return\nactual   they did, but one with the error %d\n", status);
  leave(NO_VERDICT, "No verdict: an error has taken the place of the fault.");
}

//: SPARE_ROOM host_memory
/* Zeroed, and with room to spare on both sides for a driver that oversteps. */
enum { PAGE = 4096, SPARE_ROOM = 16 * PAGE };
static void *host_memory(size_t size, size_t misalignment) {
  char *block = calloc(1, size + 4 * SPARE_ROOM);
  if (block == NULL) leave(CANNOT_RUN, "The host has too little memory.");
  return block + SPARE_ROOM - (uintptr_t)block % PAGE + misalignment;
}

//: file_content
/* Looks beside the source file, beside the program, and in the working directory. */
static void *file_content(const char *name) {
  const char *neighbours[] = {__FILE__, program_path, ""};
  for (int i = 0; i < 3; ++i) {
    const char *slash = strrchr(neighbours[i], '/');
    if (slash == NULL && i < 2) continue;
    char path[8192];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - neighbours[i]) : 0,
             neighbours[i], name);
    FILE *file = fopen(path, "rb");
    if (file == NULL) continue;
    fseek(file, 0, SEEK_END);
    const size_t size = ftell(file);
    rewind(file);
    void *content = host_memory(size, 0);
    if (fread(content, 1, size, file) != size) break;
    fclose(file);
    return content;
  }
  printf("cannot read %s\n", name);
  leave(CANNOT_RUN, "Run this in the folder of repro.c, or build it there.");
  return NULL;
}

//: require_extension
static void require_extension(const char *name) {
  static char names[1 << 16] = " ";
  char word[256];
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof names - 2, names + 1, NULL);
  snprintf(word, sizeof word, " %s ", name);
  if (strstr(strcat(names, " "), word) != NULL) return;
  printf("the test needs %s\n", name);
  leave(CANNOT_RUN, "The device lacks an extension.");
}

//: for_this_device
static int has_language(unsigned major, unsigned minor) {
  cl_name_version all[64] = {{0}};
  if (clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, sizeof all, all, NULL) == CL_SUCCESS) {
    for (size_t i = 0; i < sizeof all / sizeof *all; ++i) {
      if (CL_VERSION_MAJOR(all[i].version) == major && CL_VERSION_MINOR(all[i].version) == minor)
        return 1;
    }
    return 0;
  }
  char text[1024] = "";
  unsigned latest_major = 0, latest_minor = 0;
  clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_VERSION, sizeof text - 1, text, NULL);
  sscanf(text, "OpenCL C %u.%u", &latest_major, &latest_minor);
  return CL_MAKE_VERSION(major, minor, 0) <= CL_MAKE_VERSION(latest_major, latest_minor, 0);
}

/* Build options with a -cl-std. OpenCL C 3.0 stands in for 3.1. */
static const char *for_this_device(const char *options) {
  const char *option = strstr(options, "-cl-std=CL");
  unsigned major = 0, minor = 0;
  if (is_recorded_device || sscanf(option, "-cl-std=CL%u.%u", &major, &minor) != 2) return options;
  if (has_language(major, minor)) return options;
  printf("the test asks for OpenCL C %u.%u\n", major, minor);
  if (major != 3 || minor != 1 || !has_language(3, 0))
    leave(CANNOT_RUN, "The device lacks this version of the language.");
  puts("this device builds it as OpenCL C 3.0");
  is_older_language = 1;
  char *older = strdup(options);
  older[option - options + strlen("-cl-std=CL3.")] = '0';
  return older;
}

//: require_command_buffer_version
/* The functions' parameters changed from version to version. */
static void require_command_buffer_version(cl_version version) {
  static cl_name_version extensions[1024];
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof extensions, extensions, NULL);
  for (const cl_name_version *next = extensions; next->name[0] != 0; ++next) {
    if (strcmp(next->name, "cl_khr_command_buffer") == 0 && next->version == version) return;
  }
  leave(CANNOT_RUN, "The device lacks this version of cl_khr_command_buffer.");
}

//: device_limit
static cl_ulong device_limit(cl_device_info name) {
  cl_ulong limit = 0;
  clGetDeviceInfo(device, name, sizeof limit, &limit, NULL);
  return limit;
}

//: require_images
static void require_images(void) {
  if (!device_limit(CL_DEVICE_IMAGE_SUPPORT)) leave(CANNOT_RUN, "The device has no images.");
}

//: extension_function
static void *extension_function(const char *name) {
  void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
  if (address == NULL) leave(CANNOT_RUN, "The platform lacks a function of the extension.");
  return address;
}

//: binary_of
struct binary {
  size_t size;
  const unsigned char *bytes;
};

static struct binary binary_of(cl_program program, int device_index) {
  size_t sizes[256];
  unsigned char *binaries[256];
  size_t size_of_sizes = 0;
  MUST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &size_of_sizes));
  const size_t count = size_of_sizes / sizeof *sizes;
  for (size_t i = 0; i < count; ++i) binaries[i] = host_memory(sizes[i], 0);
  MUST(clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL));
  return (struct binary){sizes[device_index], binaries[device_index]};
}

//: show_build_log
static void show_build_log(cl_program program) {
  static char log[1 << 20];
  if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_COMPILE_PROGRAM_FAILURE) return;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
  puts(log);
}

//: gather_rows scatter_rows
/* A mapped image, with the pitches that this driver chose. */
struct rows {
  unsigned char *start;
  size_t row_pitch, slice_pitch, row_size, height, depth;
};

static unsigned char *row_at(struct rows rows, size_t index) {
  return rows.start + index / rows.height * rows.slice_pitch + index % rows.height * rows.row_pitch;
}

//: gather_rows
static void *gather_rows(struct rows rows) {
  char *packed = host_memory(rows.row_size * rows.height * rows.depth, 0);
  for (size_t i = 0; i < rows.height * rows.depth; ++i)
    memcpy(packed + i * rows.row_size, row_at(rows, i), rows.row_size);
  return packed;
}

//: scatter_rows
static void scatter_rows(struct rows rows, const void *packed) {
  for (size_t i = 0; i < rows.height * rows.depth; ++i)
    memcpy(row_at(rows, i), (const char *)packed + i * rows.row_size, rows.row_size);
}

//: pause_briefly
static void pause_briefly(void) {
  usleep(10000);
}

//: poll_until_ended
/* Gives up after three seconds. */
static void poll_until_ended(cl_event event) {
  cl_int state = CL_QUEUED;
  for (int i = 0; i < 300 && state > CL_COMPLETE; ++i) {
    MUST(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    pause_briefly();
  }
}

//: callback note_call
struct callback {
  size_t calls;
  cl_int status;
};

static inline void note_call(void *user_data, cl_int code) {
  struct callback *callback = user_data;
  if (callback == NULL) return;
  callback->status = code;
  __atomic_add_fetch(&callback->calls, 1, __ATOMIC_SEQ_CST);
}

//: awaited
/* Gives up after three seconds. */
static struct callback *awaited(struct callback *callback) {
  for (int i = 0; i < 300 && __atomic_load_n(&callback->calls, __ATOMIC_SEQ_CST) == 0; ++i)
    pause_briefly();
  pause_briefly();
  return callback;
}

//: on_event
static void CL_CALLBACK on_event(cl_event event, cl_int state, void *user_data) {
  note_call(user_data, state);
}

//: on_program
static void CL_CALLBACK on_program(cl_program program, void *user_data) {
  note_call(user_data, 0);
}

//: on_memory
static void CL_CALLBACK on_memory(cl_mem memory, void *user_data) {
  note_call(user_data, 0);
}

//: on_context
static void CL_CALLBACK on_context(cl_context context, void *user_data) {
  note_call(user_data, 0);
}

//: on_error
static void CL_CALLBACK on_error(const char *text, const void *info, size_t size, void *user_data) {
  note_call(user_data, 0);
}

//: on_svm_free
static void CL_CALLBACK on_svm_free(cl_command_queue queue, cl_uint count, void *pointers[],
                                    void *user_data) {
  note_call(user_data, 0);
}

//: on_native
static void CL_CALLBACK on_native(void *arguments) {}

//: begin_capture
static FILE *captured;
static int usual_output;

static void begin_capture(void) {
  fflush(stdout);
  usual_output = dup(STDOUT_FILENO);
  captured = tmpfile();
  if (captured == NULL) leave(CANNOT_RUN, "There is no room for a temporary file.");
  dup2(fileno(captured), STDOUT_FILENO);
}

//: end_capture
static const char *end_capture(void) {
  fflush(stdout);
  dup2(usual_output, STDOUT_FILENO);
  close(usual_output);
  const size_t size = lseek(fileno(captured), 0, SEEK_END);
  char *text = host_memory(size, 0);
  if (pread(fileno(captured), text, size, 0) < 0) leave(CANNOT_RUN, "The output is lost.");
  fclose(captured);
  return text;
}

//: show
/* For comparing the output of two drivers. */
static void show(const char *name, const void *memory, size_t size) {
  const unsigned char *bytes = memory;
  cl_uint digest = 0;
  printf("%s:", name);
  for (size_t i = 0; i < size; ++i) {
    if (i < 16) printf(" %02x", bytes[i]);
    digest = digest * 31 + bytes[i];
  }
  if (size > 16) printf(" ... (%zu bytes, digest %08x)", size, digest);
  puts("");
}

//: judge
static void judge(int result, int is_as_recorded) {
  if (result == WRONG && !is_as_recorded && USES_SUB_GROUPS && !is_recorded_device) {
    puts("this device's sub-groups may differ from the recorded ones");
    result = NO_VERDICT;
  }
  if (result == WRONG && is_older_language) {
    puts("the older language may have other rules");
    result = NO_VERDICT;
  }
  if (result == WRONG) puts(is_as_recorded ? "wrong, as in the recorded run" : "wrong");
  if (verdict != WRONG && result != RIGHT) verdict = result;
}

//: expect_status
#define ALLOWED_CODES(...) \
  (const cl_int[]){__VA_ARGS__}, sizeof((cl_int[]){__VA_ARGS__}) / sizeof(cl_int), #__VA_ARGS__

static void expect_status(const char *call, cl_int recorded, const cl_int *allowed, size_t count,
                          const char *names) {
  int is_allowed = 0;
  printf("%s\n  expected %s (", call, names);
  for (size_t i = 0; i < count; ++i) {
    printf(i == 0 ? "%d" : ", %d", allowed[i]);
    is_allowed |= status == allowed[i];
  }
  printf(")\n  actual   %d\n", status);
  if (!is_allowed && status != recorded && status == CL_IMAGE_FORMAT_NOT_SUPPORTED)
    leave(CANNOT_RUN, "The device lacks the image format.");
  judge(is_allowed ? RIGHT : WRONG, status == recorded);
}

//: expect_no_result
static void expect_no_result(int has_result) {
  printf("expected no object or pointer from a call that fails\n");
  printf("actual   status %d, and %s\n", status, has_result ? "one" : "none");
  judge(has_result ? WRONG : RIGHT, status != CL_SUCCESS);
}

//: expect_text
/* Texts other than the usual one may be right too. */
static void expect_text(const char *actual, const char *recorded, const char *usual) {
  printf("expected \"%s\"\nactual   \"%s\"\n", usual, actual);
  judge(strcmp(actual, usual) == 0 ? RIGHT : strcmp(actual, recorded) == 0 ? WRONG : NO_VERDICT, 1);
}

//: value_at
enum type { INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, HALF, FLOAT, DOUBLE };
static const size_t size_of[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};

/* It holds every value of every type exactly. */
typedef long double number;

static number from_half(cl_ushort bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const number size = exponent == 31  ? (fraction ? NAN : INFINITY)
                      : exponent == 0 ? fraction * 0x1p-24
                                      : (1024 + fraction) * 0x1p-25 * (1 << exponent);
  return bits >> 15 ? -size : size;
}

static number value_at(const void *memory, size_t offset, enum type type) {
  union {
    cl_ulong bits;
    float single;
    double twice;
  } value = {0};
  memcpy(&value, (const char *)memory + offset, size_of[type]);
  const int unused_bits = 64 - 8 * size_of[type];
  if (type == HALF) return from_half(value.bits);
  if (type == FLOAT) return value.single;
  if (type == DOUBLE) return value.twice;
  if (type % 2 == UINT8) return value.bits;
  return (cl_long)(value.bits << unused_bits) >> unused_bits;
}

static void print_number(const char *before, number value, enum type type) {
  if (type >= HALF)
    printf("%s%.*g (%a)", before, type == DOUBLE ? 17 : 9, (double)value, (double)value);
  else if (value < 0)
    printf("%s%lld", before, (long long)value);
  else
    printf("%s%llu (0x%llx)", before, (unsigned long long)value, (unsigned long long)value);
}

//: is_within
/* -0 lies below +0, and a NaN stands for any other. */
static int is_within(number value, number low, number high) {
  if (isnan(value) || isnan(low)) return isnan(value) && isnan(low);
  if (value == 0 && (signbit(value) ? !signbit(low) : signbit(high))) return 0;
  return low <= value && value <= high;
}

//: expect_value
struct range {
  number low, high;
};
#define RANGES(...) \
  (struct range[]){__VA_ARGS__}, sizeof((struct range[]){__VA_ARGS__}) / sizeof(struct range)
#define ALLOWED_RANGES(...) RANGES(__VA_ARGS__), WRONG
/* The suite has not said that every other value is wrong. */
#define SOME_ALLOWED_RANGES(...) RANGES(__VA_ARGS__), NO_VERDICT

static void expect_value(const void *memory, size_t offset, enum type type, number recorded,
                         const struct range *ranges, size_t count, int otherwise) {
  const number actual = value_at(memory, offset, type);
  const int is_as_recorded = is_within(actual, recorded, recorded);
  int result = is_as_recorded ? WRONG : otherwise;
  int allows_recorded = 0;
  for (size_t i = 0; i < count; ++i) {
    print_number(i == 0 ? "expected " : " or ", ranges[i].low, type);
    if (!is_within(ranges[i].high, ranges[i].low, ranges[i].low))
      print_number(" to ", ranges[i].high, type);
    if (is_within(actual, ranges[i].low, ranges[i].high)) result = RIGHT;
    allows_recorded |= is_within(recorded, ranges[i].low, ranges[i].high);
  }
  /* Ranges that hold the value which the suite rejected are not its whole rule. */
  if (allows_recorded && result == RIGHT) result = NO_VERDICT;
  print_number("\nactual   ", actual, type);
  puts("");
  judge(result, is_as_recorded);
}

//: expect_array
#define RECORDED_AT(index, value) (index), (value)

static void expect_array(const void *memory, size_t offset, enum type type, size_t count,
                         const void *expected, size_t recorded_index, number recorded) {
  size_t wrong = 0, shown = recorded_index;
  for (size_t i = 0; i < count; ++i) {
    const number right = value_at(expected, i * size_of[type], type);
    if (is_within(value_at(memory, offset + i * size_of[type], type), right, right)) continue;
    if (wrong++ == 0) shown = i;
  }
  const number actual = value_at(memory, offset + shown * size_of[type], type);
  printf("%zu of %zu values are wrong; at index %zu:", wrong, count, shown);
  print_number("\n  expected ", value_at(expected, shown * size_of[type], type), type);
  print_number("\n  actual   ", actual, type);
  puts("");
  judge(wrong ? WRONG : RIGHT, shown == recorded_index && is_within(actual, recorded, recorded));
}

//: expect_no_greater
static void expect_no_greater(const void *first, const void *second, enum type type) {
  print_number("expected at most ", value_at(second, 0, type), type);
  print_number("\nactual   ", value_at(first, 0, type), type);
  puts("");
  judge(value_at(first, 0, type) <= value_at(second, 0, type) ? RIGHT : WRONG, 1);
}

//:
static void on_fatal_end(const char *actual) {
  fprintf(stderr, "expected every call to return\nactual   %s\n", actual);
  if (FAULT_IS_FATAL) fputs("wrong, as in the recorded run\n", stderr);
  _exit(FAULT_IS_FATAL || verdict == WRONG ? WRONG : CANNOT_RUN);
}

static void on_signal(int signal_number) {
  void *frames[64];
  backtrace_symbols_fd(frames, backtrace(frames, 64), STDERR_FILENO);
  on_fatal_end(signal_number == SIGALRM ? "a hang" : strsignal(signal_number));
}

static void on_exit_call(void) {
  if (is_replaying) on_fatal_end("the driver called exit()");
}

static void watch_for_fatal_ends(void) {
  static char spare_stack[1 << 16];
  const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGALRM, SIGFPE};
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, earlier;
  void *frame;
  backtrace(&frame, 1); /* The first call loads a library, which a handler must not do. */
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
  for (size_t i = 0; i < sizeof signals / sizeof *signals; ++i) {
    sigaction(signals[i], NULL, &earlier);
    /* CPU drivers handle a kernel's division by zero. */
    if (signals[i] != SIGFPE || earlier.sa_handler == SIG_DFL) sigaction(signals[i], &action, NULL);
  }
  atexit(on_exit_call);
  alarm(TIMEOUT_SECONDS);
}

static int is_under_debugger(void) {
  char text[4096] = "";
  FILE *file = fopen("/proc/self/status", "r");
  if (file == NULL) return 0;
  const int is_traced = fread(text, 1, sizeof text - 1, file) && !strstr(text, "TracerPid:\t0");
  fclose(file);
  return is_traced;
}

/* A driver may take the handlers away, so the rest runs in a child whose death is seen here. */
static void go_on_in_child(void) {
  int ending = 0;
  const pid_t child = is_under_debugger() ? 0 : fork();
  if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (child <= 0) return;
  if (waitpid(child, &ending, 0) < 0) leave(CANNOT_RUN, "The replay's process is lost.");
  if (WIFSIGNALED(ending)) on_fatal_end(strsignal(WTERMSIG(ending)));
  _exit(WEXITSTATUS(ending));
}

/* Without `wanted`, the device that is most like the recorded one. */
static void choose_device(const char *wanted) {
  cl_platform_id platforms[64];
  cl_uint platform_count = 0;
  char chosen[3200] = "";
  int index = 0, best = 0;
  clGetPlatformIDs(64, platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < 64; ++p) {
    cl_device_id devices[64];
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count) != CL_SUCCESS) continue;
    for (cl_uint d = 0; d < count && d < 64; ++d, ++index) {
      char vendor[1024] = "", name[1024] = "", driver[1024] = "", title[sizeof chosen];
      clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof vendor - 1, vendor, NULL);
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
      clGetDeviceInfo(devices[d], CL_DRIVER_VERSION, sizeof driver - 1, driver, NULL);
      snprintf(title, sizeof title, "%s: %s, driver %s", vendor, name, driver);
      const int same_platform = strstr(vendor, RECORDED_PLATFORM) != NULL;
      const int same_name = strstr(name, RECORDED_DEVICE) != NULL;
      int score = 1 + 4 * same_platform + 2 * same_name + (strstr(driver, RECORDED_DRIVER) != NULL);
      if (wanted != NULL) {
        const int is_index = wanted[strspn(wanted, "0123456789")] == 0;
        score = is_index ? atoi(wanted) == index : strcasestr(title, wanted) != NULL;
        if (!score) printf("not device %d, %s\n", index, title);
      }
      if (score <= best) continue;
      best = score;
      is_recorded_device = same_platform && same_name;
      platform = platforms[p];
      device = devices[d];
      strcpy(chosen, title);
    }
  }
  if (device == NULL) leave(CANNOT_RUN, "There is no such OpenCL device.");
  printf("on %s\n", chosen);
}

int main(int argc, char **argv) {
  static char own_path[4096];
  program_path = readlink("/proc/self/exe", own_path, sizeof own_path - 1) > 0 ? own_path : argv[0];
  setvbuf(stdout, NULL, _IOLBF, 0);
  const char *wanted = argc > 1 ? argv[1] : NULL;
  const char *library = wanted ? wanted : RECORDED_LIBRARY;
  if (strstr(library, ".so") != NULL) {
    setenv("OCL_ICD_VENDORS", library, 1);
    setenv("OCL_ICD_FILENAMES", library, 1);
    wanted = NULL;
  }
  /* A kernel from a cache would hide a change in the compiler. */
  setenv("POCL_KERNEL_CACHE", "0", 0);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  setenv("CUDA_CACHE_DISABLE", "1", 0);
  setenv("NEO_CACHE_PERSISTENT", "0", 0);

  go_on_in_child();
  choose_device(wanted);
  watch_for_fatal_ends();
  is_replaying = 1;
  replay();
  is_replaying = 0;

  if (verdict == WRONG) leave(WRONG, "The driver is wrong.");
  if (DOUBT[0] != 0) leave(NO_VERDICT, "No verdict: " DOUBT ".");
  if (verdict == NO_VERDICT) leave(NO_VERDICT, "No verdict: the answer is neither of those known.");
  if (!FAULT_IS_FATAL) leave(RIGHT, "The driver is right.");
  puts("expected every call to return\nactual   they did");
  return RIGHT;
}
