// Runs a grid with a fiber per thread. Each warp runs as far ahead as it may, so a missing barrier gives a wrong result.
#include "device.h"
#include "stand_in.h"

Place threadIdx, blockIdx;

// Saves the callee's registers on this stack and resumes another. swapcontext would make a system call each time.
extern "C" void switchStack(void** save, void* resume);
asm(R"(
    .pushsection .text
switchStack:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    pop %rax; jmp *%rax
    .popsection
)");

namespace {
enum State { READY, EXCHANGING, AT_BARRIER, DONE };

struct Fiber {
    alignas(16) void* stack[2048];
    void* top;
    State state;
};

Fiber fibers[1024];
void* scheduler;
const std::function<void()>* body;
uint32_t offered[32], seen[32];

void suspend(State state) {
    fibers[threadIdx.x].state = state;
    switchStack(&fibers[threadIdx.x].top, scheduler);
}

// A fiber serves its thread in one block after another.
void life() {
    for (;;) {
        (*body)();
        suspend(DONE);
    }
}

State runWarp(unsigned first) {
    for (;;) {
        for (threadIdx.x = first; threadIdx.x < first + 32; threadIdx.x++) {
            if (fibers[threadIdx.x].top == nullptr) {
                fibers[threadIdx.x].stack[2046] = (void*) life;  // above six registers, and aligned as after a call
                fibers[threadIdx.x].top = &fibers[threadIdx.x].stack[2040];
            }
            switchStack(&scheduler, fibers[threadIdx.x].top);
            bool lanesAgree = fibers[threadIdx.x].state == fibers[first].state;
            REQUIRE(lanesAgree);
        }
        if (fibers[first].state != EXCHANGING) return fibers[first].state;
        memcpy(seen, offered, sizeof seen);
    }
}
}  // namespace

void __syncthreads() { suspend(AT_BARRIER); }

const uint32_t* exchange(unsigned lanes, uint32_t word) {
    REQUIRE(lanes == 0xffffffffu);
    offered[threadIdx.x % 32] = word;
    suspend(EXCHANGING);
    return seen;
}

void runGrid(unsigned blocks, unsigned threads, const std::function<void()>& thread) {
    body = &thread;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        for (State state = READY; state != DONE;) {
            state = runWarp(0);
            for (unsigned first = 32; first < threads; first += 32) {
                bool warpsAgree = runWarp(first) == state;
                REQUIRE(warpsAgree);
            }
        }
    }
}
