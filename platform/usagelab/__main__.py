from usagelab.cli import main

main()
