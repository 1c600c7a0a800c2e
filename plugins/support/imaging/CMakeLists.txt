find_package(OpenCV CONFIG REQUIRED QUIET COMPONENTS core imgcodecs imgproc)
find_package(JPEG REQUIRED)

# These are found by name, since their CMake packages ask for the headers of zlib and others, which nothing includes.
add_library(fovea_codecs INTERFACE)
foreach(header png.h tiffio.h webp/decode.h dcmtk/config/osconfig.h)
  string(MAKE_C_IDENTIFIER FOVEA_${header} folder)
  find_path(${folder} ${header} REQUIRED)
  target_include_directories(fovea_codecs SYSTEM INTERFACE ${${folder}})
endforeach()
foreach(library png tiff webp dcmjpeg dcmjpls dcmimage dcmimgle dcmdata oflog ofstd)
  find_library(FOVEA_${library} ${library} REQUIRED)
  target_link_libraries(fovea_codecs INTERFACE ${FOVEA_${library}})
endforeach()
target_link_libraries(fovea_codecs INTERFACE opencv_core opencv_imgcodecs opencv_imgproc JPEG::JPEG)

fovea_add_support(imaging
  SOURCES bmp.cpp decode.cpp dicom.cpp encode.cpp fit.cpp jpeg.cpp jpeg2000.cpp listing.cpp
          lit_disc.cpp rim.cpp masks.cpp png.cpp pnm.cpp raster.cpp
          opencv_resample.cpp resample.cpp tiff.cpp webp.cpp
  PRIVATE fovea_codecs Eigen3::Eigen)
# Each query with a camera fault runs these, and their loops vectorise only at this level.
set_source_files_properties(lit_disc.cpp resample.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${FOVEA_SANITIZE}>>:-O3>)
