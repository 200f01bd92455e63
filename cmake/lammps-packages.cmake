# The packages of the LAMMPS that ML-ANI builds. Also a preset for LAMMPS's own build: cmake -C THIS_FILE.

foreach(package PLUGIN MOLECULE RIGID KSPACE MC REPLICA PHONON EXTRA-FIX EXTRA-DUMP EXTRA-MOLECULE FEP)
  set(PKG_${package} ON CACHE BOOL "")
endforeach()
set(BUILD_SHARED_LIBS ON CACHE BOOL "")
set(BUILD_OMP ON CACHE BOOL "")
set(DOWNLOAD_POTENTIALS OFF CACHE BOOL "")

# No optional system libraries, so that the binary can move to another machine.
set(FFT KISS CACHE STRING "")
foreach(library CURL FFMPEG JPEG PNG)
  set(WITH_${library} OFF CACHE BOOL "")
endforeach()
