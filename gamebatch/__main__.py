import sys

from gamebatch.cli import main, program

if __name__ == "__main__":
    # A profiler or another program may run this module too, and then goes on after it.
    if sys.orig_argv[1:3] == ["-m", "gamebatch"]:
        program()
    else:
        main()
