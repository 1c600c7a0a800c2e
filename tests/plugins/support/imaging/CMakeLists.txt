fovea_add_test(imaging
  SOURCES dicom.cpp fit.cpp formats.cpp jpeg.cpp lit_disc.cpp resizers.cpp
  LIBRARIES support::imaging JPEG::JPEG found::png found::tiff found::webp found::dicom opencv_core opencv_imgcodecs
  SANITIZED)
