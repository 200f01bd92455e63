# The ml-ani package. files/ holds what TorchANI wrote, so only test_export.py needs PyTorch: the torch suite runs it.

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(REMOVE_ITEM files test_export.py)
ani_add_pytest(FILES ${files} WITHOUT_LAMMPS)
