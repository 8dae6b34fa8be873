from semproj.cli.main import main

main()
