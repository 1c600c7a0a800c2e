# cmake -DENVIRONMENT=prefix "-DFILES=libz.so.1.3.2;cacert.pem" -DFOLDER=folder -P licences.cmake
#
# For each conda package that holds a file of one of these names, puts its licence texts into FOLDER/PACKAGE, and adds
# a line to FOLDER/packages.tsv.
cmake_minimum_required(VERSION 3.25)

# Their headers are compiled into Fovea, so no library stands for them.
set(headers_only eigen nlohmann_json tomlplusplus)
# Texts that a package installs, beside those that it lists. OpenCV's are of what is linked into it.
set(installed_texts "share/licenses/|share/doc/libjpeg-turbo/README.ijg")

if(NOT EXISTS ${FOLDER}/packages.tsv)
  file(WRITE ${FOLDER}/packages.tsv "package\tversion\tlicence\tfrom\tfiles\n")
endif()

file(GLOB records ${ENVIRONMENT}/conda-meta/*.json)
foreach(record IN LISTS records)
  # Some records have tens of megabytes, which CMake would parse anew for each field.
  file(STRINGS ${record} lines ENCODING UTF-8
       REGEX "^ *\"((name|version|license|url|extracted_package_dir)\": |(lib|lib/openvino-[^/]*|ssl)/[^/]*\"|${installed_texts})")
  set(shipped)
  set(texts)
  foreach(line IN LISTS lines)
    if(line MATCHES "\"(.*)\": \"(.*)\"")
      set(${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
    elseif(line MATCHES "\"((${installed_texts}).*)\"")
      list(APPEND texts ${ENVIRONMENT}/${CMAKE_MATCH_1})
    elseif(line MATCHES "/([^/]*)\"" AND CMAKE_MATCH_1 IN_LIST FILES)
      list(APPEND shipped ${CMAKE_MATCH_1})
    endif()
  endforeach()
  if(NOT shipped AND NOT name IN_LIST headers_only)
    continue()
  endif()

  file(GLOB packaged ${extracted_package_dir}/info/licenses/*)
  if(license MATCHES "GCC-exception")
    # GCC's packages hold only the exception. Their neighbours hold the GPL, and the LGPL that libquadmath is under.
    file(GLOB gnu ${extracted_package_dir}/../ld_impl_*/info/licenses/COPYING3
         ${extracted_package_dir}/../libiconv-*/info/licenses/COPYING.LIB)
    list(APPEND texts ${gnu})
  endif()
  file(COPY ${texts} ${packaged} DESTINATION ${FOLDER}/${name} NO_SOURCE_PERMISSIONS FOLLOW_SYMLINK_CHAIN)
  # These licences ask for the way to the source. The recipe has its address, its hash, and any patches.
  if(license MATCHES "GPL|MPL" AND EXISTS ${extracted_package_dir}/info/recipe)
    file(COPY ${extracted_package_dir}/info/recipe DESTINATION ${FOLDER}/${name} NO_SOURCE_PERMISSIONS)
  endif()
  list(JOIN shipped " " shipped)
  file(APPEND ${FOLDER}/packages.tsv "${name}\t${version}\t${license}\t${url}\t${shipped}\n")
endforeach()
