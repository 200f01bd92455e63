#include <cstdio>

extern "C" void lammpsplugin_init(void* /*lammps*/, void* /*handle*/, void* /*register_style*/) {
  std::puts("the library was opened");
}
