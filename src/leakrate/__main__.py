from leakrate.cli.process import main

main()
