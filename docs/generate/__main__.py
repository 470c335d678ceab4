from generate.build import main

main()
