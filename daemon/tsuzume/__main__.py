from tsuzume.cli.app import main

main()
