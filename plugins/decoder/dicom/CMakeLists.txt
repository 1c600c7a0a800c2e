fovea_find(dicom dcmtk/config/osconfig.h dcmjpeg dcmjpls dcmimage dcmimgle dcmdata oflog ofstd)
fovea_add_plugin(decoder-dicom SOURCES dicom.cpp jpeg2000.cpp LIBRARIES support::decoding found::dicom opencv_core opencv_imgcodecs)
