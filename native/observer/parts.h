// What the parts of the observer ask of each other.
#pragma once
#include "driver.h"
#include "image.h"
#include "sampling.h"
#include "streams.h"
#include <stdio.h>

// Memory held, by its address: from a pool or plain, since either kind of free takes both.
extern Table allocations;

void sample_graph_memory(void);
void sample_at_exit(void);

void start_attaching(void);
// False once the program has closed the driver, whose functions are then gone.
int is_attached(void);
// The driver's own function, for a call of ours that must not be recorded as the program's.
void *unwrapped(const Image *image, const ElfW(Sym) * symbol);
void forget_closed_driver(void);

// NVIDIA's stub has no start-up code, so the wrappers come too late for a program that opens it with dlopen.
// It is looked for when a libcuda is closed, and at the exit.
int has_opened_stub(void);
void look_for_unseen_stub(void);

// These leave no error behind for the program's own dlerror. A null library stands for the whole program.
void *load_library(const char *name);
void *find_symbol(void *library, const char *name);

// From failures/. What to give the program for a function of the driver: outside `run`, its wrapper or itself.
void *entrance_for(const char *symbol, void *function, void *wrapper, int is_per_thread);
// These two give null for an address that they do not know.
void *known_entrance(const void *function);
void *function_behind(const void *entrance, const char **symbol);
void forget_entrances(void);
void start_trace_afresh(void);
void note_unseen_failed_start(int status);
void note_debugger_loaded(void);
int register_for_debugger(void (*handler)(void *), void *argument, void *owner);
size_t write_for_debugger(const void *text, size_t size, size_t count, FILE *stream);

void note_bypass(void);
void watch_if_second_driver(const Image *image);
// Asks each driver whether it was started, unless the wrappers saw cuInit succeed.
enum Start { NOT_SEEN, FAILED, SUCCEEDED };
void look_for_unseen_start(enum Start seen);

// In a forked child. Another thread may have been changing the old tables, so they are abandoned, not freed.
void forget_graphs(void);
void forget_plain_memory(void);
