#!/usr/bin/env bash
# usage: install.sh ENVIRONMENT_BIN
# `./dev install` gives a Fovea that anyone can read, and that uses nothing of the checkout or of the environment.
# shellcheck source=tests/install/outsider.sh
source "$(dirname "$0")/outsider.sh"
tools=$1

status=0
"$root/dev" install "$root/LICENSE/below" 2>"$scratch/log" || status=$?
[ $status = 2 ] || fail "a prefix that cannot be made gave the status $status"
holds "$scratch/log" "error: cannot write in $root/LICENSE/below"

(umask 077 && "$root/dev" install "../lab's tools") >"$scratch/log"
holds "$scratch/log" "fovea quickstart"
touch "../lab's tools/lib/fovea/plugins/mine.txt"
chmod 644 "../lab's tools/lib/fovea/plugins/mine.txt"
"$root/dev" install "../lab's tools" >/dev/null
prefix="$scratch/moved hère"
mv "../lab's tools" "$prefix"
[ -e "$prefix/lib/fovea/plugins/mine.txt" ] || fail "an upgrade removed a file of the user's"

if find "$prefix" \( ! -perm -004 -o -type d ! -perm -005 \) | grep .; then fail "others cannot read these"; fi
if find "$prefix" -type l \( -lname '*/*' -o -xtype l \) | grep .; then fail "these links lead elsewhere"; fi

# Intel lets MKL be passed on only unchanged, and with its licence.
cmp "$prefix"/lib/fovea/runtime/libmkl_rt.so.2 "${tools%/bin}"/lib/libmkl_rt.so.2
grep -rq "Intel Simplified Software License" "$prefix/share/doc/fovea/licenses/mkl" || fail "MKL's licence is missing"

user() { as_outsider "$prefix/bin" "$tools" "$@"; }
user fovea list | diff - <(env -i "$root/build/bin/fovea" list) || fail "the plugins differ from the build's"

# The loader logs each file that it tries, those that libraries open later included.
user ldd "$prefix"/bin/* "$prefix"/lib/fovea/plugins/*.so >"$scratch/loader.ldd"
if grep 'not found' "$scratch/loader.ldd"; then fail "libraries are missing"; fi
user env LD_DEBUG=libs LD_DEBUG_OUTPUT="$scratch/loader" fovea quickstart
holds runs/quickstart/report.html motion-blur
cat "$scratch"/loader.* >"$scratch/log"
grep -q "calling init: $prefix/.*/runtime/libtorch_cpu.so" "$scratch/log" || fail "the installed LibTorch was not loaded"
if grep -F -e "$root/" -e "${tools%/bin}/" "$scratch/log"; then fail "it looks in the checkout or the environment"; fi
[ "$(grep -cE 'calling init: .*/lib(g|i)?omp' "$scratch/log")" = 1 ] || fail "it must load one OpenMP runtime"

# One grey pixel with implicit VRs, which only a dictionary can tell.
mkdir dicom
{
    head -c 128 /dev/zero
    printf 'DICM\2\0\0\0UL\4\0\32\0\0\0\2\0\20\0UI\22\0%s\0' 1.2.840.10008.1.2
    printf '(\0\2\0\2\0\0\0\1\0(\0\4\0\14\0\0\0MONOCHROME2 (\0\20\0\2\0\0\0\1\0(\0\21\0\2\0\0\0\1\0'
    printf '(\0\0\1\2\0\0\0\10\0(\0\1\1\2\0\0\0\10\0(\0\2\1\2\0\0\0\7\0(\0\3\1\2\0\0\0\0\0\340\177\20\0\2\0\0\0dd'
} >dicom/eye.dcm
printf 'task.type = "perturb"\ndata.path = "dicom"\nperturbation.type = "illumination"\n' >dicom.toml
user fovea run dicom.toml
rm "$prefix/lib/fovea/runtime/dicom.dic"
if user fovea run dicom.toml --fresh 2>/dev/null; then fail "DICOM is read by a dictionary that is not installed"; fi

user fovea plugin new perturbation test
cd test
user bash -ec 'cmake -B build && cmake --build build --target plugin && fovea run experiment.toml --plugin-dir build'
holds runs/experiment/images.csv red_gain
holds build/CMakeCache.txt "Fovea_DIR:PATH=$prefix/lib/cmake/Fovea"

# A built-in task can do nothing that an outsider's cannot: `predict` builds from its own folder and the installed SDK.
mkdir ../predict
cd ../predict
cp "$root"/plugins/task/predict/*pp .
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(predict VERSION 7.0.0 LANGUAGES CXX)
find_package(Fovea REQUIRED)
set(FOVEA_PLUGIN_VERSION ${PROJECT_VERSION})
file(GLOB sources *.cpp)
fovea_add_plugin(predict SOURCES ${sources} LIBRARIES Fovea::tasks)
END
user bash -ec 'cmake -B build && cmake --build build'
quickstart=$prefix/share/fovea/configs/quickstart
cat >predict.toml <<END
task.type = "predict"
data = { path = "$quickstart/images", label_map = { normal = "well" }, sample = 1 }
model = { weights = "$quickstart/model", fit = "fundus", filter = { type = "equalise" } }
END
user fovea run predict.toml --out built-in
user fovea run predict.toml --out own --plugin-dir build
holds own/summary.json '"task/predict": "7.0.0"'
holds own/images.csv retina.jpg,well,
cmp own/images.csv built-in/images.csv
if grep -rF "${tools%/bin}/" "$prefix/lib/cmake"; then fail "the SDK names the build's environment"; fi
