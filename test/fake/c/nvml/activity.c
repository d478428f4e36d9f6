// GPM counters. A GPU's "activity" in the profile is pairs of a metric's id and its value; one left out is not supported.
#include "nvml.h"
#include <math.h>
#include <sys/time.h>

enum { MAX_NUMBERS = 64, REFRESH_MS = 100, NOT_A_NUMBER = -1 };

typedef struct { Handle device; int gpu_instance; double milliseconds; } Sample;
typedef struct { unsigned id, status; double value; char *names[3]; } Metric;
typedef struct { unsigned version, count; Sample *earlier, *later; Metric metrics[]; } Request;

EXPORT int nvmlGpmQueryDeviceSupport(Handle handle, unsigned version_and_answer[2]) {
  BEGIN_DEVICE_CALL(handle);
  if (version_and_answer[0] != 1) return ARGUMENT_VERSION_MISMATCH;
  version_and_answer[1] = text_of(device_of(handle), "activity") != NULL;
  return 0;
}

EXPORT int nvmlGpmSampleAlloc(Sample **sample) {
  BEGIN_SYSTEM_CALL(NO_GPU);
  *sample = calloc(1, sizeof **sample);
  return 0;
}

static int take(Handle handle, int gpu_instance, Sample *sample) {
  TRY(status_of(text_of(device_of(handle), "activity")));
  struct timeval now;
  gettimeofday(&now, NULL);
  *sample = (Sample){handle, gpu_instance, now.tv_sec * 1e3 + now.tv_usec / 1e3};
  return 0;
}

EXPORT int nvmlGpmSampleGet(Handle handle, Sample *sample) {
  BEGIN_LIVE_CALL(handle);
  return take(handle, -1, sample);
}

EXPORT int nvmlGpmMigSampleGet(Handle handle, unsigned gpu_instance, Sample *sample) {
  BEGIN_LIVE_CALL(handle);
  return take(handle, gpu_instance, sample);
}

EXPORT int nvmlGpmMetricsGet(Request *request) {
  BEGIN_DEVICE_CALL(request->later->device);
  if (request->version != 1) return ARGUMENT_VERSION_MISMATCH;
  const Sample *earlier = request->earlier, *later = request->later;
  if (earlier->device != later->device || earlier->gpu_instance != later->gpu_instance) return INVALID_ARGUMENT;
  if (later->milliseconds - earlier->milliseconds <= REFRESH_MS) return INVALID_ARGUMENT;

  char key[32] = "activity";
  if (later->gpu_instance >= 0) snprintf(key, sizeof key, "activity%d", later->gpu_instance);
  int64_t pairs[MAX_NUMBERS];
  size_t length = parse_numbers(text_of(device_of(later->device), key), pairs, MAX_NUMBERS);
  for (Metric *metric = request->metrics; metric < request->metrics + request->count; metric++) {
    metric->status = NOT_SUPPORTED;
    for (size_t at = 0; at + 1 < length; at += 2) {
      if (pairs[at] != metric->id) continue;
      metric->status = 0;
      metric->value = pairs[at + 1] == NOT_A_NUMBER ? NAN : pairs[at + 1];
    }
  }
  return 0;
}
