from evalues_core.commands.main import main

main(prog_name="evalues")
