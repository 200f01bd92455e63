# Runs the commands in the README and the manual.
ani_add_pytest(PROPERTIES ${uses_build_folder})
