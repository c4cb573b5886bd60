// Runs the CUB and as-written CUDA jobs on standard input, and prints each with its outcome.
#include "as_written.cuh"
#include "atomic_works.cuh"
#include "loop_kernels.cuh"
#ifdef WITH_CUB
#include "with_cub.cuh"
#endif

#include <algorithm>
#include <chrono>
#include <iostream>
#include <sstream>
#include <vector>

constexpr size_t most_samples = 15;

static Job parse_job(const std::string &line) {
  Job job;
  std::string name;
  int batch;
  std::istringstream cells(line);
  if (!(cells >> name >> job.runner >> job.work >> job.distribution >> job.elements >> job.bins >>
        job.steps >> batch >> job.budget))
    throw std::runtime_error("malformed job");
  return job;
}

static double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Holds the stream while the host queues what follows, so that the time between two events has no launch
// latency in it, as the time between two of enki's marks has none.
__global__ void hold_stream() {
  constexpr long long cycles = 400000;
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}

static cudaEvent_t new_event() {
  cudaEvent_t event;
  check(cudaEventCreate(&event));
  return event;
}

static double device_seconds(const Trial &trial) {
  static cudaEvent_t before = new_event(), after = new_event();
  hold_stream<<<1, 1>>>();
  check(cudaEventRecord(before));
  trial.run();
  check(cudaEventRecord(after));
  check(cudaEventSynchronize(after));
  float milliseconds;
  check(cudaEventElapsedTime(&milliseconds, before, after));
  return milliseconds / 1e3;
}

static double wall_seconds(const Trial &trial) {
  double start = now();
  trial.run();
  check(cudaDeviceSynchronize());
  return now() - start;
}

static double sample(const Trial &trial) {
  trial.reset();
  check(cudaDeviceSynchronize());
  double seconds = trial.timed_on_host ? wall_seconds(trial) : device_seconds(trial);
  check(cudaGetLastError());
  return seconds;
}

static double median_seconds(const Trial &trial, const Job &job) {
  sample(trial);
  // As in lua/sampling.lua.
  double warm_up = trial.warm_up == 0 && job.elements >= 1 << 24 ? 0.25 : trial.warm_up;
  for (double warm = now() + warm_up; now() < warm;)
    sample(trial);
  std::vector<double> times;
  double deadline = now() + job.budget;
  do
    times.push_back(sample(trial));
  while (times.size() < most_samples && now() < deadline);
  std::sort(times.begin(), times.end());
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2 / job.steps;
}

static Trial trial_for(const Job &job) {
#ifdef WITH_CUB
  if (job.runner == "cub")
    return with_cub::trials.at(job.work)(job);
#endif
  for (const TrialsByWork *trials : {&loop_kernels::trials, &atomic_works::trials})
    if (trials->count(job.work))
      return trials->at(job.work)(job);
  return as_written::trials.at(job.work)(job);
}

// The value, result and error columns.
static std::string outcome_of(const std::string &line) {
  try {
    Job job = parse_job(line);
    Trial trial = trial_for(job);
    double seconds = median_seconds(trial, job);
    return exact_text(seconds) + "\t" + trial.result() + "\t";
  } catch (const std::exception &failure) {
    cudaGetLastError(); // Clears it, so that the next job does not inherit it.
    return std::string("\t\t") + failure.what();
  }
}

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::string outcome = outcome_of(line);
    std::cout << line << '\t' << outcome << std::endl;
  }
}
