"""C99 that also builds as C++."""
