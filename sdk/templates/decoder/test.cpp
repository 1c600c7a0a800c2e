#include "plugin.cpp"

#include <iostream>

int main() {
    const fovea::Raster raster = MyPlugin().decode("EYE 2 1 10 200");

    std::cout << raster.extent.width << " x " << raster.extent.height << " pixels\n";
    return raster.bytes == std::vector<std::uint8_t>{10, 10, 10, 200, 200, 200} ? 0 : 1;
}
