// The real kernels, by name. The build script writes the two generated files from native-kernels.
#include <map>
#include <tuple>

#include "device.h"
#include "stand_in.h"

#include "sources.generated"

template <typename T>
T argument(void* place) {
    T value = *(T*) place;
    if constexpr (std::is_pointer_v<T>) REQUIRE(value == nullptr || onDevice(value, 1));
    return value;
}

template <typename... Types>
Kernel bound(void (*kernel)(Types...)) {
    return [kernel](void** arguments) -> std::function<void()> {
        std::tuple<Types...> values{argument<Types>(*arguments++)...};
        return [kernel, values] { std::apply(kernel, values); };
    };
}

const Kernel* kernelNamed(const std::string& name) {
#define NAMED(kernel) {#kernel, bound(kernel)},
    static const std::map<std::string, Kernel> kernels = {
#include "names.generated"
    };
    return kernels.count(name) ? &kernels.at(name) : nullptr;
}
