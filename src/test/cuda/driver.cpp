// libcuda, for one engine at a time. STAND_IN_MIB sets the device's memory, and 0 means that there is no device.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <vector>

#include "stand_in.h"

using Graph = std::vector<std::function<void()>>;

struct Stream {
    bool captured = false;
    bool unjoined = false;  // it has captured work that the capture's first stream has not waited for
};

struct Event {
    Stream* recordedOn = nullptr;
};

namespace {
constexpr int OUT_OF_MEMORY = 2, NO_DEVICE = 100, NOT_FOUND = 500;
constexpr size_t PAGE = 4096;

std::map<const char*, size_t> allocations, pinned;
size_t used;
int retained, objects;
thread_local void* current;
Graph queued, capture;
Stream* origin;  // of the capture, if there is one
std::set<Stream*> streams;

size_t capacity() { return (getenv("STAND_IN_MIB") ? atol(getenv("STAND_IN_MIB")) : 4096) << 20; }
size_t wholePages(size_t bytes) { return (bytes + PAGE - 1) / PAGE * PAGE; }

bool within(const std::map<const char*, size_t>& ranges, const void* start, size_t bytes) {
    auto after = ranges.upper_bound((const char*) start);
    return after != ranges.begin() && (--after, (const char*) start + bytes <= after->first + after->second);
}

void drain() {
    REQUIRE(!capturing());
    for (auto& work : queued) work();
    queued.clear();
}

// Fresh memory is NaN, and ends at a page that may not be touched.
int allocate(char** address, size_t bytes) {
    REQUIRE(hasContext() && !capturing() && bytes > 0);
    if (used + bytes > capacity()) return OUT_OF_MEMORY;
    char* pages = (char*) mmap(nullptr, wholePages(bytes) + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED && mprotect(pages + wholePages(bytes), PAGE, PROT_NONE) == 0);
    memset(pages, 0xff, wholePages(bytes));
    *address = pages + wholePages(bytes) - bytes;
    allocations[*address] = bytes;
    used += bytes;
    return 0;
}

int release(char* address) {
    REQUIRE(hasContext() && allocations.count(address));
    drain();
    size_t bytes = allocations.extract(address).mapped();
    used -= bytes;
    return munmap(address + bytes - wholePages(bytes), wholePages(bytes) + PAGE);
}

template <typename T>
int make(T** handle, T value = T()) {
    REQUIRE(hasContext());
    *handle = new T(value);
    objects++;
    return 0;
}

template <typename T>
int destroy(T* handle) {
    REQUIRE(hasContext());
    delete handle;
    objects--;
    return 0;
}
}  // namespace

void refuse(const char* function, const char* rule) {
    fprintf(stderr, "stand-in: %s requires %s\n", function, rule);
    _exit(70);
}

bool onDevice(const void* start, size_t bytes) { return within(allocations, start, bytes); }
bool hasContext() { return retained > 0 && current != nullptr; }
bool capturing() { return origin != nullptr; }

void enqueue(Stream* stream, std::function<void()> work) {
    REQUIRE(hasContext() && streams.count(stream) && stream->captured == capturing());
    stream->unjoined = capturing() && stream != origin;
    (capturing() ? capture : queued).push_back(work);
}

extern "C" {
int cuInit(unsigned flags) { return REQUIRE(flags == 0), capacity() == 0 ? NO_DEVICE : 0; }
int cuDeviceGet(int* device, int ordinal) { return REQUIRE(ordinal == 0), *device = 0; }
int cuDeviceGetName(char* name, int length, int) { return snprintf(name, length, "host stand-in (no GPU)"), 0; }
int cuDevicePrimaryCtxRetain(void** context, int) { return *context = &retained, retained++, 0; }
int cuCtxSetCurrent(void* context) { return REQUIRE(context == &retained), current = context, 0; }

int cuDevicePrimaryCtxRelease_v2(int) {
    if (--retained == 0) REQUIRE(allocations.empty() && pinned.empty() && objects == 0);
    return 0;
}

int cuModuleLoadData(std::string** module, const char* ptx) { return make(module, std::string(ptx)); }
int cuModuleUnload(std::string* module) { return destroy(module); }

int cuModuleGetFunction(const Kernel** function, std::string* module, const char* name) {
    REQUIRE(hasContext());
    *function = kernelNamed(name);
    return *function && module->find(".entry " + std::string(name) + "(") != std::string::npos ? 0 : NOT_FOUND;
}

int cuLaunchKernel(const Kernel* kernel, unsigned blocks, unsigned gridY, unsigned gridZ, unsigned threads, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, Stream* stream, void** arguments, void** extra) {
    REQUIRE(blocks >= 1 && blocks < 1u << 31 && threads >= 32 && threads <= 1024 && threads % 32 == 0);
    REQUIRE(gridY * gridZ * blockY * blockZ == 1 && sharedBytes == 0 && extra == nullptr);
    enqueue(stream, [=, thread = (*kernel)(arguments)] { runGrid(blocks, threads, thread); });
    return 0;
}

int cuMemGetInfo_v2(size_t* free, size_t* total) { return *total = capacity(), *free = *total - used, 0; }
int cuMemAlloc_v2(char** address, size_t bytes) { return allocate(address, bytes); }
int cuMemAllocAsync(char** address, size_t bytes, Stream* stream) { return REQUIRE(streams.count(stream)), allocate(address, bytes); }
int cuMemFree_v2(char* address) { return release(address); }
int cuMemFreeAsync(char* address, Stream* stream) { return REQUIRE(streams.count(stream)), release(address); }
int cuMemAllocHost_v2(char** address, size_t bytes) { return *address = (char*) malloc(bytes), pinned[*address] = bytes, 0; }
int cuMemFreeHost(char* address) { return drain(), REQUIRE(pinned.erase(address) == 1), free(address), 0; }

int cuMemsetD32Async(uint32_t* address, uint32_t word, size_t count, Stream* stream) {
    REQUIRE(onDevice(address, 4 * count));
    return enqueue(stream, [=] { std::fill_n(address, count, word); }), 0;
}

int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes, Stream* stream) {
    REQUIRE(onDevice(to, bytes) && within(pinned, from, bytes));
    return enqueue(stream, [=] { memcpy(to, from, bytes); }), 0;
}

int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes, Stream* stream) {
    REQUIRE(onDevice(from, bytes) && within(pinned, to, bytes));
    return enqueue(stream, [=] { memcpy(to, from, bytes); }), 0;
}

int cuStreamCreate(Stream** stream, unsigned) { return make(stream), streams.insert(*stream), 0; }
int cuStreamDestroy_v2(Stream* stream) { return REQUIRE(streams.erase(stream) == 1), destroy(stream); }
int cuStreamSynchronize(Stream* stream) { return REQUIRE(hasContext() && streams.count(stream)), drain(), 0; }
int cuEventCreate(Event** event, unsigned) { return make(event); }
int cuEventDestroy_v2(Event* event) { return destroy(event); }
int cuEventRecord(Event* event, Stream* stream) { return event->recordedOn = stream, 0; }

int cuStreamWaitEvent(Stream* stream, Event* event, unsigned flags) {
    REQUIRE(flags == 0 && event->recordedOn != nullptr && event->recordedOn->captured == capturing());
    stream->captured = capturing();
    if (stream == origin) event->recordedOn->unjoined = false;
    return 0;
}

int cuStreamBeginCapture_v2(Stream* stream, int) {
    REQUIRE(hasContext() && !capturing());
    origin = stream;
    stream->captured = true;
    return 0;
}

int cuStreamEndCapture(Stream* stream, Graph** graph) {
    REQUIRE(stream == origin);
    for (Stream* other : streams) REQUIRE(!other->unjoined), other->captured = false;
    origin = nullptr;
    make(graph, capture);
    capture.clear();
    return 0;
}

int cuGraphInstantiateWithFlags(Graph** executable, Graph* graph, unsigned long long) { return make(executable, *graph); }
int cuGraphDestroy(Graph* graph) { return destroy(graph); }
int cuGraphExecDestroy(Graph* executable) { return destroy(executable); }

int cuGraphLaunch(Graph* executable, Stream* stream) {
    REQUIRE(!capturing());
    for (auto& work : *executable) enqueue(stream, work);
    return 0;
}
}
