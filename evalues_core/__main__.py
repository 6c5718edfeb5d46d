from evalues_core.cli import main

main(prog_name="evalues")
