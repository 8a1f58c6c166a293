from clfzoo.cli import main

main()
