// What `bolo bench` says of a trial. A result is the JSON object of one line; the table is printed from it too.
#pragma once

#include "app/bench/bench_trial.h"

#include <jansson.h>

// `frame` is the one to hash. NULL after reporting an error.
json_t *result_create(BenchTrial *trial, const bolo_frame *frame, Report *report);

// 0 and "" for what a result lacks.
double number_in(const json_t *result, const char *key);
const char *text_in(const json_t *result, const char *key);

void print_machine(void);
void print_results(const json_t *results);
bool print_json_line(const json_t *json, Report *report);

// In the format of Google Benchmark, which dashboards read.
bool benchmarks_save(const json_t *results, const char *path, Report *report);

// Appends Chrome trace events to an array. Each trial is a process, and each thread of it a thread.
bool trace_add_frame(json_t *events, int process, const BenchTrial *trial, Report *report);
bool trace_save(json_t *events, const char *path, Report *report);
