fovea_add_test(imaging
  SOURCES dicom.cpp fit.cpp formats.cpp jpeg.cpp lit_disc.cpp resizers.cpp
  LIBRARIES support::imaging fovea_codecs
  SANITIZED)
