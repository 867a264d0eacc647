from leakrate.cli.main import main

main()
