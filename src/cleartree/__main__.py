from cleartree.cli import main

main()
