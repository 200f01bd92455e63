# The LAMMPS-facing sources compile with no warning against other builds of LAMMPS. The other suites build them for
# both pinned releases with MPI, so the one without is enough unless `run`, here, asks for all.

ani_add_check("LAMMPS 4Jul2026 without MPI" COMMAND unittest/matrix/compile-against 4Jul2026 stubs)
ani_add_check("LAMMPS 4Jul2026 with MPI" COMMAND unittest/matrix/compile-against 4Jul2026 mpi BY_HAND)
ani_add_check("LAMMPS 4Feb2025 without MPI" COMMAND unittest/matrix/compile-against 4Feb2025 stubs BY_HAND)
ani_add_check("LAMMPS 4Feb2025 with MPI" COMMAND unittest/matrix/compile-against 4Feb2025 mpi BY_HAND)

if(ANI_HOST_SOURCE)
  ani_add_pytest(WITHOUT_LAMMPS ENVIRONMENT ANI_HOST_SOURCE=${ANI_HOST_SOURCE})
endif()

ani_add_check("the engine suite on Arm, emulated" COMMAND unittest/matrix/arm BY_HAND)
ani_add_check("pip install from a git URL" COMMAND unittest/matrix/install-python source BY_HAND)
ani_add_check("the self-contained wheel" COMMAND unittest/matrix/install-python wheel BY_HAND)
