# The examples with --short, examples/run itself, and the batch scripts.
ani_add_pytest(PROPERTIES ${uses_build_folder} COST 100)
