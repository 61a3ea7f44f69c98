// Host stand-ins for NVIDIA's libraries, for tests. They refuse what NVIDIA's manuals forbid, and prove nothing about speed.
// This is what the driver's stand-in offers the others.
#pragma once
#include <cstddef>
#include <functional>
#include <string>

struct Stream;

// Says what was broken and ends the process: a test must not get past it.
[[noreturn]] void refuse(const char* function, const char* rule);
#define REQUIRE(rule) ((rule) ? void() : refuse(__func__, #rule))

// Whether the bytes lie inside one live allocation on the device.
bool onDevice(const void* start, size_t bytes);
bool hasContext();
bool capturing();

// As on a GPU, work runs later: when the host waits for it, or when a captured graph is launched.
void enqueue(Stream* stream, std::function<void()> work);

// A kernel of native-kernels. It copies its arguments, and gives the work of one thread.
using Kernel = std::function<std::function<void()>(void** arguments)>;
const Kernel* kernelNamed(const std::string& name);
void runGrid(unsigned blocks, unsigned threads, const std::function<void()>& thread);
