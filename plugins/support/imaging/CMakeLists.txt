find_package(OpenCV CONFIG REQUIRED QUIET COMPONENTS core imgcodecs)
find_package(JPEG REQUIRED)
# CMake's own FindPNG insists on zlib's headers, which nothing here includes.
find_path(FOVEA_PNG_INCLUDE png.h REQUIRED)
find_library(FOVEA_PNG png REQUIRED)

fovea_add_support(imaging
  SOURCES decode.cpp encode.cpp fit.cpp jpeg.cpp listing.cpp png.cpp raster.cpp resample.cpp
  PRIVATE opencv_core opencv_imgcodecs JPEG::JPEG ${FOVEA_PNG})
target_include_directories(support_imaging SYSTEM PRIVATE ${FOVEA_PNG_INCLUDE})
